"""What the daemon costs while nothing happens, and how fast it is found and ended. CPU is in percent of one
core, for the browser with all its processes plus the daemon, while a page repaints at every frame."""

import re
import shutil
import sys
import time
from pathlib import Path

from benchmarks import processes
from benchmarks.pages import workbench
from benchmarks.processes import family_cpu_seconds, resident_mb
from benchmarks.report import Goal, Report
from benchmarks.rig import Rig
from benchmarks.timing import PEER, Attempt, race, require
from tests.support.chromium import Person

_COMMAND = Path(sys.executable).with_name("cdp-proxy")
_REPAINTING = """<title>Repainting</title><button>Go</button><h1></h1><script>
var painted = 0;
(function paint() {
  document.querySelector("h1").textContent = ++painted;
  document.body.style.background = `hsl(${painted} 50% 80%)`;
  requestAnimationFrame(paint);
})()</script>"""


def run(rig: Rig, report: Report) -> None:
    _check_deps(rig, report)
    _idle(rig, report)
    _sigterm(rig, report)
    code, skill, err = processes.run([_COMMAND, "skill"], env=rig.daemon.env)
    require(code == 0 and skill, err)
    report.target("SKILL.md", len(skill.decode()), "characters", Goal(most=7000))


def _check_deps(rig: Rig, report: Report) -> None:
    def command(*words: object, prints: bytes = b"") -> Attempt:
        return Attempt(
            lambda: processes.run(words, env=rig.daemon.env),
            lambda done: require(done[0] == 0 and re.search(prints, done[1]), done),
        )

    attempts = {
        "check-deps": command(_COMMAND, "check-deps", prints=b"proxy: ready"),
        "node -e 0": command(shutil.which("node"), "-e", "0"),
        "python -c 0": command(sys.executable, "-c", "0"),
        "python -c 'import json, socket'": command(sys.executable, "-c", "import json, socket"),
    }
    took = race("start-up", attempts, rig.pace(seconds=2), report)
    report.table(["Command", "ms"], [[f"`{name}`", ms] for name, ms in took.items()])
    report.target("`check-deps`", took["check-deps"], "ms", Goal(times=1), "`node -e 0`", took["node -e 0"])


def _idle(rig: Rig, report: Report) -> None:
    def cpu(*pids: int) -> float:
        time.sleep(3)
        started, used = time.monotonic(), sum(map(family_cpu_seconds, pids))
        time.sleep(1 if rig.quick else 3)
        return 100 * (sum(map(family_cpu_seconds, pids)) - used) / (time.monotonic() - started)

    daemon, url = rig.daemon, rig.site.page(_REPAINTING)
    ours = daemon.process.pid, rig.browser.process.pid
    no_tab, fresh = cpu(*ours), resident_mb(daemon.process.pid)
    tab = daemon.open(url)
    tab.ok("/clickAt", "button", changes=0), tab.ok("/screenshot"), tab.ok("/snapshot"), tab.ok("/read")
    with_tab, used = cpu(*ours), resident_mb(daemon.process.pid)
    require(tab.eval("painted") > 1, "the page never painted")
    tab.ok("/close")
    rig.peer("open", url), rig.peer("click", "button")
    peers, peers_memory = cpu(rig.peer.pid, rig.peer.browser.process.pid), resident_mb(rig.peer.pid)
    require(rig.peer.eval("painted") > 1, "the page never painted")
    rig.peer("open", "about:blank")
    rows = [
        ["No agent tab", no_tab, fresh],
        ["An idle agent tab", with_tab, used],
        [f"{PEER}, tab in front", peers, peers_memory],
    ]
    report.table(["Idle", "CPU, %", "Daemon, MB resident"], rows)
    report.target("Idle daemon, after use", used, "MB", Goal(most=60), PEER, peers_memory)
    report.target("CPU with an idle, repainting tab", with_tab, "%", Goal(most=10, worded=True), PEER, peers)


def _sigterm(rig: Rig, report: Report) -> None:
    person, url, daemons = rig.enter_context(Person(rig.browser)), workbench(rig), []

    def start() -> None:
        daemons.append(rig.new_daemon())
        daemons[-1].ok("/batch", [{"op": "new", "url": url}] * 10)

    def end() -> int:
        daemons[-1].process.terminate()
        return daemons[-1].process.wait(20)

    def check(code: int) -> None:
        left = [tab for tab in person.tabs().values() if tab["url"] == url]
        require(code == 0 and not left, f"exit code {code}, {len(left)} tabs left")

    took = race("SIGTERM", {"ours": Attempt(end, check, start)}, rig.pace(least=3), report)
    report.target("SIGTERM to exit, 10 tabs closed", took["ours"], "ms", Goal(most=2000))

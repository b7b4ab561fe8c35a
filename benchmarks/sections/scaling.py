"""Each job at its usual size and at ten times that, on a new daemon each. Memory is how far the daemon's peak
rose above its level before the job, counted as 1 MB at least. Meanwhile another process evaluates in another
tab every 10 ms, and its worst time is given. The tabs are timed once; the rest are medians."""

import re
import statistics
from collections.abc import Callable
from pathlib import Path

from benchmarks.clients import KeptAlive
from benchmarks.processes import MB, companion, resident_mb
from benchmarks.report import Goal, Report
from benchmarks.rig import Rig
from benchmarks.timing import Attempt, require

Job = Callable[[Rig, KeptAlive, int], Attempt]


def _tabs(rig: Rig, api: KeptAlive, count: int) -> Attempt:
    url = rig.site.page("<title>One of many</title>")

    def open_use_and_close() -> list[str]:
        tabs = [api.open(f"{url}?{number}", agent="many") for number in range(count)]
        found = [tab.eval("location.search") for tab in tabs]
        api.ok("/close", agent="many", timeout=100_000)
        return found

    expected = [f"?{number}" for number in range(count)]
    return Attempt(
        open_use_and_close, lambda found: require(found == expected and not api.ok("/targets", agent="many"), found)
    )


def _frames(rig: Rig, api: KeptAlive, count: int) -> Attempt:
    sources = [rig.site.page(f"<button>Inner {n}</button>", host=f"frame{n % 5}.test") for n in range(count)]
    url = rig.site.page("".join(f"<iframe src='{source}' height=40></iframe>" for source in sources))
    steps = [{"op": "new", "url": url, "wait": "complete"}, {"op": "snapshot"}, {"op": "close"}]
    return Attempt(
        lambda: api.ok("/batch", steps)["results"][1]["text"], lambda text: require(text.count("Inner") == count, text)
    )


def _elements(step: dict[str, object], is_right: Callable[[dict[str, object], int], bool]) -> Job:
    def job(rig: Rig, api: KeptAlive, count: int) -> Attempt:
        rows = "".join(f"<p><b>Row</b> <i>{n}</i> <a href='#{n}'>open</a> <span>item</span>" for n in range(count // 5))
        button = "<button onclick='this.textContent = `Last ${event.isTrusted}`'>Last</button>"
        tab = api.open(rig.site.page(f"<!doctype html><title>Rows</title>{rows}<p>{button}"), wait="complete")
        return Attempt(
            lambda: tab.ok("/batch", [step])["results"][0],
            lambda reply: require(is_right(reply, count // 5), reply),
            lambda: tab.eval("void (document.querySelector('button').textContent = 'Last')"),
        )

    return job


def _has_every_row(reply: dict[str, object], rows: int) -> bool:
    return reply["text"].count("Row") >= rows and f"{rows - 1}" in reply["text"][-200:]


def _result(rig: Rig, api: KeptAlive, megabytes: int) -> Attempt:
    tab, length = api.open(rig.site.page("<title>Result</title>")), int(megabytes * MB)
    return Attempt(
        lambda: tab.request("/eval", f"'x'.repeat({length})"),
        lambda reply: require(reply.json == {"value": "x" * length}, reply.body[:200]),
    )


def _batch(rig: Rig, api: KeptAlive, count: int) -> Attempt:
    tab = api.open(rig.site.page("<title>Steps</title>"))
    steps = [{"op": "eval", "expression": f"{number} + 1"} for number in range(count)]
    expected = {"results": [{"value": number + 1} for number in range(count)]}
    return Attempt(lambda: tab.ok("/batch", steps), lambda reply: require(reply == expected, reply))


_JOBS: dict[str, tuple[Job, int]] = {
    "{:,} tabs opened, used and closed": (_tabs, 20),
    "{:,} frames of five sites, loaded and seen": (_frames, 5),
    "`/snapshot` of {:,} elements": (_elements({"op": "snapshot", "limit": 0}, _has_every_row), 10_000),
    "`/read` of {:,} elements": (_elements({"op": "read", "limit": 0}, _has_every_row), 10_000),
    "`/clickAt` by text among {:,} elements": (
        _elements({"op": "clickAt", "locator": "text=Last"}, lambda reply, _: "Last true" in reply.get("changed", "")),
        10_000,
    ),
    "A result of {:,} MB": (_result, 3),
    "A batch of {:,} steps": (_batch, 100),
}


def run(rig: Rig, report: Report) -> None:
    rows, linear = [], Goal(times=12, worded=True)
    for name, (job, usual) in _JOBS.items():
        usual = 2 if rig.quick and job is _tabs else usual
        small, large = ([name.format(size), *_measure(rig, job, size)] for size in (usual, 10 * usual))
        rows += [small, large]
        report.target(f"{large[0]}: time", large[1], "ms", linear, "a tenth", small[1])
        report.target(f"{large[0]}: memory", large[2], "MB", linear, "a tenth", small[2])
        report.target(
            f"{large[0]}: worst `/eval` elsewhere", large[3], "ms", Goal(most=250, worded=True), "a tenth", small[3]
        )
    report.table(["Job", "ms", "Daemon's growth, MB", "Worst `/eval` elsewhere, ms"], rows)


def _measure(rig: Rig, job: Job, size: int) -> list[float]:
    daemon = rig.new_daemon()
    other = daemon.open(rig.site.page("<title>Other</title>", host="other.test"))
    attempt = job(rig, rig.kept_alive(daemon), size)
    with daemon, companion("bystander", daemon.port, other.id) as bystander:

        def worst_since_asked() -> float:
            print(file=bystander.stdin, flush=True)
            return float(bystander.stdout.readline())

        worst_since_asked()
        level = resident_mb(daemon.process.pid)
        times = [attempt.milliseconds() for _ in range(1 if job is _tabs or rig.quick else 3)]
        worst = worst_since_asked()
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{daemon.process.pid}/status").read_text())
    return [statistics.median(times), max(1.0, int(peak[1]) * 1024 / MB - level), worst]

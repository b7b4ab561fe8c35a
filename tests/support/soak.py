"""Agents at mixed work while things break under them: `python -m tests.support.soak SECONDS [SEED]`.

The daemon runs in a process of its own, which reports its tasks and objects when it gets SIGUSR1.
"""

import contextlib
import json
import random
import signal
import socket
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import psutil

from tests.support.cable import Cable
from tests.support.chromium import Chromium, Person, Screen
from tests.support.daemon import Daemon
from tests.support.site import Site
from tests.support.waiting import eventually

AGENTS = 20
TIMEOUT_MS = 10_000
LATE_AFTER = TIMEOUT_MS / 1000 + 3  # the margin is for this process, which shares two cores with it all
TAB_IS_LOST = {"target_not_found", "tab_closed", "browser_unavailable"}
EXPECTED = TAB_IS_LOST | {"tab_crashed", "dialog_open", "timeout"}
PAGE = """<title>{name}</title><h1>Page of {name}</h1><input><p id=count>0</p><script>clicks = 0</script>
    <button onclick="count.textContent = ++clicks">Add</button> <a target=_blank href="/popup">Pop</a>
    <button onclick="window.open('{elsewhere}')">Open</button>{frame}"""


class Failed(Exception):
    pass


class Agent:
    def __init__(self, soak, number):
        self.soak, self.name = soak, f"agent{number}"
        self.chance = random.Random(f"{soak.seed} {number}")
        frame = f"<iframe src={soak.framed}></iframe>" if number % 4 == 0 else ""
        self.url = soak.site.page(
            PAGE.format(name=self.name, frame=frame, elsewhere=soak.framed), host=f"{self.name}.test"
        )
        self.target = None

    def call(self, path, body=None, allowed=(), steps=1, **query):
        on_tab = {} if path in ("/new", "/fetch", "/targets") or not self.target else {"target": self.target}
        began = time.monotonic()
        reply = self.soak.daemon.request(path, body, **{"timeout": TIMEOUT_MS, **query}, **on_tab, agent=self.name)
        code = reply.json["code"] if reply.status >= 400 else "ok"
        self.soak.outcomes[code] += 1
        self.check(time.monotonic() - began < steps * LATE_AFTER, f"{path} was late: {code}")
        if code != "ok":
            self.check(code in EXPECTED or code in allowed, f"{path}: {reply.text[:300]}")
            raise Failed(code)
        return reply.value

    def check(self, holds, fault):
        if not holds:
            self.soak.faults.append(f"{self.name}: {fault}")

    def work(self):
        jobs = [self.evaluate] * 6 + [self.click, self.fill, self.look, self.batch] * 2
        jobs += [self.navigate, self.fetch, self.screenshot, self.dialog, self.popup, self.hang_up, self.leave]
        while not self.soak.over.wait(self.chance.random() * 0.8):
            try:
                if self.target is None:
                    self.call("/close")
                    self.target = self.call("/new", self.url)["targetId"]
                self.chance.choice(jobs)()
            except Failed as failure:
                self.recover(str(failure))

    def recover(self, code):
        if code == "tab_crashed" and self.target:
            with contextlib.suppress(Failed):
                self.call("/reload")
                return
        self.target = None

    def evaluate(self):
        token = str(self.chance.random())
        reply = self.call("/eval", f"[document.title, '{token}']")
        self.check(reply == {"value": [self.name, token]}, f"eval gave {reply}")

    def click(self):
        before = self.call("/eval", "clicks")["value"]
        self.call("/clickAt", "text=Add")
        self.check(self.call("/eval", "clicks")["value"] == before + 1, "a click was lost or doubled")

    def fill(self):
        text = f"文 {self.chance.random()}"
        self.call("/fill", {"input": text})
        self.check(self.call("/eval", "document.querySelector('input').value")["value"] == text, "a fill was lost")

    def look(self):
        path = self.chance.choice(["/read", "/snapshot"])
        self.check(f"Page of {self.name}" in self.call(path), f"{path} showed another page")

    def batch(self):
        results = self.call("/batch", [{"op": "info"}, {"op": "eval", "expression": "6 * 7"}], steps=2)["results"]
        self.check((results[0]["title"], results[1]) == (self.name, {"value": 42}), f"batch gave {results}")

    def navigate(self):
        url = f"{self.url}?{self.chance.random()}"
        self.check(self.call("/navigate", url)["url"] == url, "navigate arrived elsewhere")

    def fetch(self):
        self.check(f"Page of {self.name}" in self.call("/fetch", self.url), "fetch read another page")

    def screenshot(self):
        self.check(self.call("/screenshot").startswith(b"\x89PNG"), "not a PNG")

    def dialog(self):
        self.check("dialog" in self.call("/eval", "window.sure = confirm('Sure?')"), "no dialog was reported")
        self.call("/dialog", "", accept=1, allowed=["bad_request"])  # a lost socket dismisses it
        self.check(self.call("/eval", "sure")["value"] is True, "the dialog's answer was lost")

    def popup(self):
        with self.soak.popups:
            if popup := self.call("/clickAt", self.chance.choice(["text=Pop", "text=Open"])).get("newTab"):
                self.soak.daemon.request("/close", target=popup["targetId"])

    def hang_up(self):
        path, body = self.chance.choice(
            [("/fetch?", self.url), (f"/eval?target={self.target}&", "new Promise(() => {})")]
        )
        head = f"POST {path}agent={self.name} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        with socket.create_connection(("127.0.0.1", self.soak.daemon.port)) as raw:
            raw.sendall((head + body).encode())
            time.sleep(self.chance.random() / 5)

    def leave(self):
        self.call("/close")
        self.target = None


class Soak:
    def __init__(self, folder, screen, seed):
        self.folder, self.screen, self.seed = Path(folder), screen, seed
        self.outcomes, self.mishaps, self.faults = Counter(), Counter(), []
        self.over = threading.Event()
        self.popups = threading.Semaphore(AGENTS)
        self.chance = random.Random(seed)

    def run(self, seconds):
        with contextlib.ExitStack() as stack:
            self.site = stack.enter_context(Site())
            self.chromium = stack.enter_context(Chromium(self.folder / "browser", self.screen, lean=False))
            self.cable = stack.enter_context(Cable(self.chromium.port))
            settings = {"WEB_ACCESS_CDP_PORT": self.cable.port, "CENSUS_FILE": self.folder / "census.json"}
            settings["PYTHONPATH"] = Path(__file__).parents[2]
            module = "tests.support.census"
            self.daemon = stack.enter_context(Daemon(self.folder / "home", self.chromium, module=module, **settings))
            self.site.page("<p>Popup", path="/popup")
            self.framed = self.site.page("<p>Framed", host="frames.test")
            self.mail = self.site.page("<title>Mail</title><script>draft = 'unsent'</script>", host="mail.test")
            self.person_opens_mail()
            self.daemon.ok("/targets")
            fresh, _ = self.at_rest()
            agents = [Agent(self, number) for number in range(AGENTS)]
            self.phase(agents, seconds / 4)
            _, warm = self.at_rest()
            self.phase(agents, seconds * 3 / 4)
            last, memory = self.at_rest()
            log = "".join(path.read_text() for path in self.daemon.home.rglob("*.log"))
        self.faults += [f"left behind: {last}, at first {fresh}"] * (last != fresh)
        self.faults += [f"logged: {log[log.find('ERROR') :][:1500]}"] * ("ERROR" in log)
        self.faults += [f"memory grew from {warm:.1f} to {memory:.1f} MB"] * (memory - warm > 5)
        return {"outcomes": self.outcomes, "mishaps": self.mishaps, "MB": [warm, memory], "faults": self.faults}

    def phase(self, agents, seconds):
        self.over.clear()
        threads = [threading.Thread(target=agent.work) for agent in agents]
        for thread in threads:
            thread.start()
        mishaps = [self.close_tab] * 4 + [self.crash_tab] * 3 + [self.drop_socket] * 2 + [self.restart_browser]
        deadline, turn = time.monotonic() + seconds, []
        try:
            while time.monotonic() < deadline:
                time.sleep(1 + self.chance.random() * 3)
                turn = turn or self.chance.sample(mishaps, len(mishaps))
                mishap = turn.pop()
                self.mishaps[mishap.__name__] += 1
                mishap([agent.target for agent in agents if agent.target])
        finally:
            self.over.set()
            for thread in threads:
                thread.join()
        for agent in agents:
            agent.target = None
            self.daemon.ok("/close", agent=agent.name)

    def at_rest(self):
        with Person(self.chromium) as person:
            self.check_mail(person)
            strays = [tab["url"] for tab in person.tabs().values() if tab["url"] not in (self.mail, "about:blank")]
            self.faults += [f"tabs were left: {strays}"] * bool(strays)
        time.sleep(2.5)  # for leases and watchers to run out
        census = self.folder / "census.json"
        census.unlink(missing_ok=True)
        self.daemon.process.send_signal(signal.SIGUSR1)
        counts = json.loads(eventually(lambda: census.exists() and census.read_text()))
        health = self.daemon.ok("/health")
        counts |= {key: health[key] for key in ("pendingCommands", "activeRequests", "managedTabs", "sessions")}
        return counts, round(psutil.Process(self.daemon.process.pid).memory_info().rss / 1e6, 1)

    def person_opens_mail(self):
        with Person(self.chromium) as person:
            self.mail_tab = person.open(self.mail)
            eventually(lambda: person.evaluate(self.mail_tab, "window.draft"))
            person.evaluate(self.mail_tab, "draft = 'edited'")

    def check_mail(self, person):
        untouched = not person.tabs()[self.mail_tab]["attached"] and person.evaluate(self.mail_tab, "draft") == "edited"
        self.faults += ["the person's tab was touched"] * (not untouched)
        self.faults += [f"in front: {person.front_urls()}"] * (person.front_urls() != [self.mail])

    def close_tab(self, targets):
        with Person(self.chromium) as person, contextlib.suppress(AssertionError, IndexError):
            person.close_tab(self.chance.choice(targets))

    def crash_tab(self, targets):
        with Person(self.chromium) as person, contextlib.suppress(AssertionError, IndexError):
            person.post("Page.crash", person.attach(self.chance.choice(targets)))
            time.sleep(0.2)

    @contextlib.contextmanager
    def between_popups(self):
        """A pop-up is in front for a moment, and stays there if the socket drops just then (see docs/api.md)."""
        for _ in range(AGENTS):
            self.popups.acquire()
        try:
            yield
        finally:
            self.popups.release(AGENTS)

    def drop_socket(self, _):
        with self.between_popups():
            self.cable.cut()

    def restart_browser(self, _):
        with self.between_popups(), Person(self.chromium) as person:
            self.check_mail(person)
        self.cable.far_port = None
        self.chromium.kill()
        self.chromium.start()
        self.person_opens_mail()
        self.cable.far_port = self.chromium.port


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Screen() as display:
        report = Soak(scratch, display, int(sys.argv[2]) if sys.argv[2:] else 1).run(float(sys.argv[1]))
    print(json.dumps(report, indent=1, ensure_ascii=False))
    sys.exit(bool(report["faults"]))

"""No clean-up closes a tab that may hold the person's work, and a frozen daemon does not freeze their tabs."""

import contextlib
import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.cable import Cable
from tests.support.chromium import Chromium, Person, Screen
from tests.support.daemon import Daemon, Tab
from tests.support.waiting import TIMEOUT, eventually

FULL = "style='position: fixed; inset: 0; width: 100%; height: 100%'"
EDITOR = f"""<title>Editor</title><textarea id=text {FULL} oninput="navigator.sendBeacon('/typed', value)"></textarea>
<script>addEventListener("beforeunload", (event) => event.preventDefault())</script>"""


class Desk:
    """The person, with a real mouse and keyboard."""

    def __init__(self, browser, person, site):
        self.browser, self.person, self._site = browser, person, site
        site.page("", path="/typed")
        self.home = person.open(site.page("<title>Home</title>"))

    def go_to(self, target, title):
        self.person.send("Target.activateTarget", targetId=target)
        eventually(lambda: self.browser.screen.xdotool("getactivewindow", "getwindowname").startswith(title))

    def type_in(self, target, title="Editor"):
        def typed():
            self.browser.screen.xdotool("mousemove", "600", "500", "click", "1", "key", "d")
            return any(visit.path == "/typed" for visit in self._site.visits[before:])

        self.go_to(target, title)
        before = len(self._site.visits)
        eventually(typed)
        self.go_to(self.home, "Home")


@pytest.fixture(scope="module")
def shared_desk(tmp_path_factory, site):
    with Screen() as screen, Chromium(tmp_path_factory.mktemp("desk"), screen) as browser, Person(browser) as person:
        yield Desk(browser, person, site)


@pytest.fixture
def desk(shared_desk):
    before = shared_desk.person.tabs().keys()
    yield shared_desk
    shared_desk.go_to(shared_desk.home, "Home")
    for target in shared_desk.person.tabs().keys() - before:
        shared_desk.person.close_tab(target)


@contextlib.contextmanager
def frozen(daemon):
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        daemon.process.send_signal(signal.SIGCONT)


def two_filled_tabs(daemon, site, desk, framed=False):
    """The agent has typed in both, and long enough ago that no later key could be its own."""
    url = site.page(EDITOR, host="editor.test")
    url = site.page(f"<title>Editor</title><iframe src={url} {FULL}></iframe>") if framed else url
    tabs = [daemon.open(url, agent="ann") for _ in range(2)]
    for tab in tabs:
        tab.ok("/clickAt", "textarea")
        tab.ok("/type", "agent")
    tabs[0].eval("new Promise(done => setTimeout(done, 1600))")
    return tabs


def require_only_the_used_one_kept(daemon, desk, used, untouched):
    assert daemon.ok("/close", agent="ann") == {"success": True, "closed": 1, "kept": [used.id]}
    assert used.id in desk.person.tabs() and untouched.id not in desk.person.tabs()
    assert Tab(daemon, used.id).ok("/close")["dialog"]["type"] == "beforeunload"


@pytest.mark.parametrize("framed", [False, True])
def test_a_draft_typed_while_the_socket_was_down(desk, site, tmp_path, framed):
    with Cable(desk.browser.port) as cable, Daemon(tmp_path, desk.browser, WEB_ACCESS_CDP_PORT=cable.port) as daemon:
        used, untouched = two_filled_tabs(daemon, site, desk, framed)
        cable.cut()
        eventually(lambda: not daemon.ok("/health")["connected"])
        desk.type_in(used.id)
        require_only_the_used_one_kept(daemon, desk, used, untouched)


def test_a_draft_typed_while_the_daemon_was_frozen(desk, site, tmp_path):
    with Daemon(tmp_path, desk.browser) as daemon:
        used, untouched = two_filled_tabs(daemon, site, desk)
        with frozen(daemon):
            desk.type_in(used.id)
            desk.person.evaluate(desk.home, "new Promise(done => setTimeout(done, 2100))")
        require_only_the_used_one_kept(daemon, desk, used, untouched)


def test_a_tab_that_cannot_say_is_kept_until_it_can(desk, site, tmp_path):
    with Daemon(tmp_path, desk.browser) as daemon:
        tab = daemon.open(site.page("<p>"), agent="ann")
        assert "dialog" in tab.ok("/eval", "alert()")
        with frozen(daemon):
            desk.person.evaluate(desk.home, "new Promise(done => setTimeout(done, 2100))")
        assert daemon.ok("/close", agent="ann")["kept"] == [tab.id]
        tab.ok("/dialog", "", accept=1)
        assert daemon.ok("/close", agent="ann") == {"success": True, "closed": 1}


def test_the_next_daemon_takes_back_a_killed_ones_tabs_but_keeps_a_draft(desk, site, tmp_path):
    with Daemon(tmp_path, desk.browser) as killed:
        used, untouched = two_filled_tabs(killed, site, desk)
        killed.process.kill()
    desk.type_in(used.id)
    with Daemon(tmp_path, desk.browser, CDP_PROXY_PORT=killed.port) as daemon:
        assert {each["targetId"] for each in daemon.ok("/targets", agent="ann")} == {used.id, untouched.id}
        require_only_the_used_one_kept(daemon, desk, used, untouched)


def test_the_next_daemon_notices_which_of_those_tabs_comes_to_the_front(desk, site, tmp_path):
    with Daemon(tmp_path, desk.browser) as killed:
        tabs = [killed.open(site.page(f"<title>Tab {n}</title>"), agent="ann") for n in range(4)]
        eventually(lambda: any(tabs[-1].id in file.read_text() for file in tmp_path.rglob("daemon-*.json")))
        killed.process.kill()
    with Daemon(tmp_path, desk.browser, CDP_PROXY_PORT=killed.port) as daemon:
        desk.go_to(tabs[2].id, "Tab 2")
        assert daemon.ok("/close", agent="ann") == {"success": True, "closed": 3, "kept": [tabs[2].id]}


def test_a_tab_that_the_person_opened_from_an_agents(desk, site, tmp_path):
    with Daemon(tmp_path, desk.browser) as daemon:
        url = site.page("Next")
        article = daemon.open(site.page(f"<title>Article</title><a href={url} {FULL}></a>"), agent="ann")
        daemon.open(agent="ann")
        article.ok("/screenshot")  # a page that has not painted drops input
        desk.go_to(article.id, "Article")
        eventually(lambda: any(tab["withPerson"] for tab in daemon.ok("/dashboard/state")["tabs"]))
        desk.browser.screen.xdotool("mousemove", "600", "500", "keydown", "ctrl", "click", "1", "keyup", "ctrl")
        (theirs,) = eventually(lambda: [key for key, tab in desk.person.tabs().items() if tab["url"] == url])
        desk.go_to(desk.home, "Home")
        reply = daemon.ok("/close", agent="ann")
        assert reply["closed"] == 1 and {article.id, theirs} <= desk.person.tabs().keys()


def test_a_fetch_tab_that_the_person_takes_keeps_its_page_and_its_dialogs(desk, site, tmp_path):
    slow, second = site.page("<title>Slow</title><p class=spinner>Loading...</p><script></script>"), site.page("Two")
    with Daemon(tmp_path, desk.browser) as daemon, ThreadPoolExecutor() as pool:
        call = pool.submit(daemon.ok, "/fetch", f"{slow}\n{second}", concurrency=1)
        (taken,) = eventually(lambda: [key for key, tab in desk.person.tabs().items() if tab["title"] == "Slow"])
        desk.go_to(taken, "Slow")
        eventually(lambda: any(tab["withPerson"] for tab in daemon.ok("/dashboard/state")["tabs"]))
        desk.person.evaluate(taken, "setTimeout(() => window.answer = confirm('Keep?'))")
        assert "Two" in json.loads(call.result(TIMEOUT).splitlines()[1])["markdown"]
        daemon.ok("/dialog", "", target=taken, accept=1)
        assert desk.person.evaluate(taken, "[location.href, answer]") == [slow, True]


@pytest.mark.parametrize("opened_by", ["person", "agent"])
def test_their_tab_loads_while_the_daemon_is_frozen(desk, site, tmp_path, opened_by):
    wall = site.page("<p>One moment", 403, {"cf-mitigated": "challenge"})
    with Daemon(tmp_path, desk.browser) as daemon:
        tab = daemon.open() if opened_by == "agent" else Tab(daemon, desk.person.open(site.page("Mine")))
        tab.ok("/activate")
        reply = tab.ok("/navigate", wall)
        assert reply["status"] == 403 and "cf-mitigated header" in reply["challenge"]["signals"]
        assert tab.ok("/navigate", site.page("", 204))["status"] == 204
        assert "NAME_NOT_RESOLVED" in tab.fails("navigation_failed", "/navigate", "nowhere.invalid")["errorText"]
        assert "NAME_NOT_RESOLVED" in tab.fails("navigation_failed", "/reload")["errorText"]
        framed = f"<iframe src={site.page('Inner', host='b.test')} onload='document.title = `Loaded`'></iframe>"
        with frozen(daemon):
            desk.person.post("Page.navigate", desk.person.attach(tab.id), url=site.page(framed))
            eventually(lambda: desk.person.tabs()[tab.id]["title"] == "Loaded")

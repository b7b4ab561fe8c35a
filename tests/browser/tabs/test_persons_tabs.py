"""Working in the person's own tabs, and beside the person, without harm."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.daemon import Daemon, Tab
from tests.support.waiting import eventually

BUSY = "const end = Date.now() + 3500; while (Date.now() < end); window.finished = true"


@pytest.fixture
def theirs(api, site, person, persons_tab):
    before = set(person.tabs())

    def open_theirs(html):
        target = person.open(site.page(html, host="theirs.test"), background=True)
        eventually(lambda: person.evaluate(target, "location.host && document.readyState") == "complete")
        return Tab(api, target)

    yield open_theirs
    for target in person.tabs().keys() - before:
        person.close_tab(target)
    person.send("Target.activateTarget", targetId=persons_tab[1])


def test_a_time_out_spares_the_pages_own_script_but_not_ours(theirs):
    tab = theirs("<p>")
    tab.eval(f"setTimeout(() => {{ {BUSY} }}); 0")
    eventually(lambda: tab.request("/eval", "1", timeout=300).status == 504)
    assert tab.eval("window.finished") is True
    tab.fails("timeout", "/eval", "await 0; while (true);", timeout=500)
    assert tab.eval("1") == 1


def test_a_time_out_spares_another_callers_script(open_page):
    tab = open_page("<p>")
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(tab.eval, BUSY)
        eventually(lambda: tab.request("/info", timeout=200).status == 504)
        assert slow.result() is True


def test_a_tab_that_has_shown_a_prerendered_page(api, theirs, site, person, persons_tab):
    url = site.page("<h1>Next</h1><script>early = document.prerendering; fetch('/ran')</script>", host="localhost")
    rules = f"""<script type=speculationrules>{{"prerender": [{{"urls": ["{url}"]}}]}}</script>"""
    leave = f"<script>fetch('/prerendered').then(() => location = '{url}')</script>"
    site.route(lambda _: (200, {}, str(eventually(lambda: any(v.path == "/ran" for v in site.visits)))), "/prerendered")
    site.page("", path="/ran")
    tab = Tab(api, person.open(site.page(rules + leave, host="localhost")))
    eventually(lambda: person.front_urls() == [url])
    person.send("Target.activateTarget", targetId=persons_tab[1])
    assert tab.eval("early") is True and "Next" in tab.ok("/read", timeout=5000)
    assert tab.ok("/navigate", site.page("<p>On"))["status"] == 200


def test_beforeunload_gives_the_front_back(theirs, site, person, persons_tab):
    tab = theirs("<button>x</button><script>onbeforeunload = () => true</script>")
    tab.ok("/clickAt", "button")
    assert "dialog" in tab.ok("/navigate", site.page("next"))
    tab.ok("/dialog", "", accept=0)
    eventually(lambda: person.front_urls() == [persons_tab[0]])


def test_a_tab_that_the_person_opens_from_an_agents_tab_stays(tmp_path, chromium, site, person, screen, theirs):
    url = site.page("<p>Theirs")
    with Daemon(tmp_path, chromium) as daemon:
        daemon.open(site.page(f"<a href={url} style='position:fixed;inset:0'>link</a>")).ok("/activate")

        def opened():
            screen.xdotool("mousemove", "600", "500", "click", "2", "sleep", "0.5")
            return url in [tab["url"] for tab in person.tabs().values()]

        eventually(opened)
    assert url in [tab["url"] for tab in person.tabs().values()]


def test_a_login_popup_is_the_persons_too(api, open_page, site, person, theirs):
    tab, url = open_page("<h1>Log in</h1>"), site.page("<input type=password>", host="id.test")
    handoff = tab.ok("/handoff", "Log in")["handoffId"]
    person.evaluate(tab.id, f"void open('{url}')", userGesture=True)
    (popup,) = eventually(lambda: [key for key, each in person.tabs().items() if each["url"] == url])
    api.fails("busy", "/eval", "1", target=popup)
    api.fails("busy", "/close", target=popup)
    api.ok("/handoff/answer", "", id=handoff, answer="verified")
    assert api.ok("/eval", "1", target=popup) == {"value": 1}


@pytest.mark.parametrize("revive", ["/reload", "/navigate"])
def test_a_tab_that_crashed_before_we_attached(theirs, site, person, revive):
    tab = theirs("<p>Before")
    person.send("Inspector.enable", session := person.attach(tab.id))
    person.post("Page.crash", session)
    person.await_event("Inspector.targetCrashed")
    reply = tab.ok(revive, site.page("<p>After") if revive == "/navigate" else None, timeout=10_000)
    assert (reply["url"], reply["status"]) == (tab.eval("location.href"), 200)
    assert tab.ok("/navigate", site.page("<p>Later", 404))["status"] == 404

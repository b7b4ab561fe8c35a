import contextlib
import http.client
import signal
import threading

import pytest

from tests.support.challenge import challenged_page
from tests.support.chromium import Chromium
from tests.support.daemon import Client, Daemon
from tests.support.dashboard import Dashboard
from tests.support.waiting import eventually

RED, BLUE = [1, 0, 0], [0, 0, 1]
RED_PAGE = "<title>Red</title><body style='background: red'>"
PAINT_BLUE = "document.body.style.background = 'blue'"
HOSTILE = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script>&amp; 中文'


@pytest.fixture(scope="module")
def desktop(screen, tmp_path_factory):
    """A browser of its own, as these tests move between its tabs."""
    with Chromium(tmp_path_factory.mktemp("desktop"), screen) as chromium:
        yield chromium


@pytest.fixture
def daemon(desktop, tmp_path):
    with Daemon(tmp_path, desktop) as daemon:
        yield daemon


@pytest.fixture
def windowless(headless, tmp_path):
    with Daemon(tmp_path, headless) as daemon:
        yield daemon


@pytest.fixture
def dashboard(desktop, daemon):
    with Dashboard(desktop, daemon.port) as dashboard:
        dashboard.sees("No agent tabs")
        yield dashboard
        assert dashboard.problems() == []


def picture_of(daemon, target):
    return daemon.request("/dashboard/thumbnail", target=target)


def queued_handoff(daemon, url):
    return daemon.fails("web_cloudflare_challenge", "/fetch", url, grace=0)


def test_opening_it_connects_to_nothing_and_asks_no_other_host(daemon, dashboard):
    dashboard.sees("Not connected")
    dashboard.choose_operation("targets")
    origins = dashboard.js("performance.getEntriesByType('resource').map(e => new URL(e.name).origin + '/')")
    assert set(origins) == {dashboard.url}
    assert daemon.ok("/health")["connectionAttempts"] == 0
    assert not [path for path in daemon.ok("/openapi.json")["paths"] if path.startswith("/dashboard")]


def test_the_page_takes_no_markup_and_cannot_be_framed(daemon, desktop):
    with Dashboard(desktop, daemon.port) as dashboard:
        assert dashboard.js("try { document.body.innerHTML = '<b>' } catch (e) { e.name }") == "TypeError"
        assert "TrustedHTML" in dashboard.problems()[0]
    headers = daemon.request("/").headers
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    daemon.fails("unknown_endpoint", "/dashboard/static/../dashboard.py")


def test_tabs_are_listed_shown_and_closed(daemon, dashboard, site):
    url = site.page(RED_PAGE)
    shown, closed = daemon.open(url, agent="ann"), daemon.open(site.page("<title>Other</title>"))
    eventually(lambda: dashboard.each(".card h3") == ["Red", "Other"])
    assert dashboard.each(".card .agent") == ["ann"]
    dashboard.click("[aria-label='Close Other']")
    eventually(lambda: dashboard.each(".card h3") == ["Red"])
    assert closed.id not in dashboard.tabs()
    dashboard.click("[aria-label='Show Red']")
    eventually(lambda: dashboard.front_urls() == [url])
    dashboard.close_tab(shown.id)
    dashboard.to_front()
    dashboard.sees("No agent tabs")


def test_the_feed_has_outcomes_and_no_content(daemon, dashboard, site):
    tab = daemon.open(site.page(RED_PAGE), agent="ann")
    eventually(lambda: dashboard.picture_colours() == [RED])
    tab.fails("script_error", "/eval", "throw 'secret'")
    dashboard.sees("script_error", ".feed li")
    assert dashboard.each(".feed code") == ["eval", "new"]
    assert dashboard.each(".feed li:first-child bdi") == ["ann", "Red"]
    assert "secret" not in dashboard.js("document.body.textContent")


def test_text_from_pages_and_agents_stays_text(daemon, dashboard, site):
    tab = daemon.open(site.page("<p>Log in"), agent=HOSTILE)
    tab.eval(f"document.title = {HOSTILE!r}")
    tab.ok("/handoff", HOSTILE)
    eventually(lambda: dashboard.js("document.title") == "(1) Needs you · cdp-proxy")
    dashboard.to_front()
    for selector in (".card h3", ".handoff h3", ".card .agent"):
        eventually(lambda selector=selector: dashboard.each(selector) == [HOSTILE])
    assert dashboard.js("[window.hacked ?? 0, document.querySelectorAll('main :is(img, script)').length]") == [0, 0]
    dashboard.close_tab(tab.id)


def test_thumbnails_follow_activity_and_stop_while_hidden(daemon, dashboard, site):
    def lets_time_pass():
        looks = dashboard.requests_to("/dashboard/state")
        eventually(lambda: dashboard.requests_to("/dashboard/state") >= looks + 2)

    tab = daemon.open(site.page(RED_PAGE))
    eventually(lambda: dashboard.picture_colours() == [RED])
    lets_time_pass()
    taken = dashboard.requests_to("thumbnail")
    lets_time_pass()
    assert dashboard.requests_to("thumbnail") == taken

    cover = dashboard.open("about:blank")
    eventually(lambda: dashboard.js("document.hidden"))
    tab.eval(PAINT_BLUE)
    tab.fails("timeout", "/wait", {"text": "never"}, timeout=3000)
    dashboard.sees("timeout", ".feed")
    assert dashboard.requests_to("thumbnail") == taken
    dashboard.to_front()
    dashboard.close_tab(cover)
    eventually(lambda: dashboard.picture_colours() == [BLUE])


def test_thumbnails_do_not_keep_a_tab_from_being_closed_as_idle(desktop, tmp_path, site):
    with Daemon(tmp_path, desktop, CDP_TAB_IDLE_TIMEOUT=3000) as daemon:
        tab = daemon.open(site.page(RED_PAGE))
        assert picture_of(daemon, tab.id).body.startswith(b"\xff\xd8")
        eventually(lambda: picture_of(daemon, tab.id).status == 204 and not daemon.ok("/health")["managedTabs"])


def test_thumbnails_do_not_disturb_actions(daemon, site):
    page = "<script>n = {clicks: 0, resizes: 0}; onresize = () => n.resizes++</script>"
    tab = daemon.open(site.page(page + "<button style='margin: 300px' onclick='n.clicks++'>Go</button>"))
    tab.ok("/clickAt", "button")
    tab.eval("n.clicks = n.resizes = 0")
    done, taken = threading.Event(), []

    def watch():
        while not done.is_set():
            taken.append(picture_of(daemon, tab.id).status)

    watcher = threading.Thread(target=watch)
    watcher.start()
    clicks = 0
    try:
        while len(taken) < 10:
            tab.ok("/clickAt", "button", changes=0)
            clicks += 1
    finally:
        done.set()
        watcher.join()
    assert set(taken) == {200}
    assert tab.eval("n") == {"clicks": clicks, "resizes": 0}


def test_no_thumbnail_is_taken_of_a_tab_that_the_person_has(daemon, dashboard, site):
    own = dashboard.open(site.page("<title>Mine</title>"), background=True)
    daemon.ok("/info", target=own)
    tab = daemon.open(site.page(RED_PAGE))
    assert [picture_of(daemon, target).status for target in (own, tab.id)] == [204, 200]
    dashboard.send("Target.activateTarget", targetId=tab.id)
    assert picture_of(daemon, tab.id).status == 204
    tab.ok("/handoff", "Log in")
    dashboard.to_front()
    assert picture_of(daemon, tab.id).status == 204
    eventually(lambda: dashboard.each(".cover") == ["Your own tab", "With you"])
    for target in (own, tab.id):
        dashboard.close_tab(target)


def test_the_persons_controls_work_while_agents_are_paused(daemon, dashboard, site):
    tab = daemon.open(site.page(RED_PAGE))
    dashboard.press_button("Pause agents")
    dashboard.sees("Agents are paused")
    tab.fails("paused", "/eval", "1")
    dashboard.press_button("Close")
    eventually(lambda: tab.id not in dashboard.tabs())
    dashboard.sees("you", ".feed .chip")
    dashboard.press_button("Run self-check")
    eventually(lambda: dashboard.each(".selfcheck li", "e.dataset.tone") == ["good"] * 5)
    dashboard.press_button("Resume agents")
    eventually(lambda: daemon.request("/targets").status == 200)


def test_a_frozen_browser_is_said_to_be_one(windowless, headless, desktop):
    windowless.open()
    with Dashboard(desktop, windowless.port) as dashboard:
        dashboard.sees("Connected", ".pill")
        headless.process.send_signal(signal.SIGSTOP)
        try:
            dashboard.sees("The browser does not answer.")
        finally:
            headless.process.send_signal(signal.SIGCONT)
        dashboard.sees("Connected", ".pill")


def test_a_failed_self_check_gives_the_cure(desktop, tmp_path):
    with Daemon(tmp_path) as daemon, Dashboard(desktop, daemon.port) as dashboard:
        dashboard.press_button("Run self-check")
        (step,) = daemon.ok("/selfcheck", "")["steps"]
        eventually(lambda: dashboard.each("[data-tone=bad] .cure", "e.textContent") == [step["cure"]])


def test_a_handoff_is_shown_checked_and_skipped(daemon, dashboard, site):
    url = challenged_page(site)
    asked = queued_handoff(daemon, url)
    dashboard.press_button("Show the tab")
    eventually(lambda: dashboard.front_urls() == [url])
    dashboard.to_front()
    dashboard.sees("Tab handed over", ".feed")
    dashboard.press_button("done it")
    dashboard.sees("does not show the page yet", "#notices")
    assert daemon.ok("/handoff", id=asked["handoffId"])["status"] == "pending"
    assert "409" in dashboard.problems()[0]
    dashboard.send("Log.clear", dashboard.session)
    dashboard.press_button("Skip")
    daemon.fails("web_cloudflare_handoff_refused", "/handoff", id=asked["handoffId"], waitMs=20000)
    eventually(lambda: not dashboard.each(".handoffs"))
    dashboard.close_tab(asked["targetId"])


def test_a_login_ends_when_the_person_says_so(daemon, dashboard, site):
    tab = daemon.open(site.page("<p>Log in"))
    asked = tab.ok("/handoff", "Log in to the shop")
    dashboard.to_front()
    dashboard.press_button("done it")
    assert daemon.ok("/handoff", id=asked["handoffId"], waitMs=20000)["status"] == "cleared"
    tab.ok("/close")


def test_an_open_dashboard_is_someone_to_ask_and_curl_is_not(windowless, desktop, site):
    tab = windowless.open(challenged_page(site))
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", windowless.port)) as curl:
        curl.request("GET", "/events")
        with curl.getresponse():
            tab.fails("web_cloudflare_handoff_unavailable", "/handoff", "")
    with Dashboard(desktop, windowless.port) as dashboard:
        dashboard.sees("handoff", ".feed")
        asked = tab.ok("/handoff", "")
        dashboard.click("[name=pasted]")
        assert dashboard.each(".handoff button") == ["Skip", "Send to the agent"]
        dashboard.type("第一行 🦦\nsecond line")
        dashboard.press_button("Send to the agent")
        ended = windowless.ok("/handoff", id=asked["handoffId"], waitMs=20000)
        assert (ended["status"], ended["text"]) == ("pasted", "第一行 🦦\nsecond line")
        assert dashboard.problems() == []

    def nobody_is_there():
        again = windowless.open(site.page("<p>Log in"))
        return again.request("/handoff", "Log in").json.get("code") == "web_cloudflare_handoff_unavailable"

    eventually(nobody_is_there)


def test_live_updates_leave_the_focus_and_half_typed_text(windowless, desktop, site):
    with Dashboard(desktop, windowless.port) as dashboard:
        first, second = (windowless.open(site.page("<p>Log in")) for _ in range(2))
        dashboard.sees("new", ".feed")
        earlier = first.ok("/handoff", "First")
        later = second.ok("/handoff", "Second")
        dashboard.click(".handoff:nth-child(2) textarea")
        dashboard.type("half")
        windowless.ok("/handoff/answer", "", id=earlier["handoffId"], answer="skip")
        first.ok("/close")
        eventually(lambda: dashboard.each(".handoff h3") == ["Second"])
        dashboard.type(" typed")
        windowless.ok("/handoff/answer", "", id=later["handoffId"], answer="skip")
        dashboard.sees("Your text was not sent")
        assert dashboard.js("document.activeElement.value") == "half typed"
        dashboard.press_button("Dismiss")
        eventually(lambda: not dashboard.each(".handoffs"))


def test_it_is_worked_by_keyboard_alone(daemon, dashboard, site):
    def tab_to(name):
        for _ in range(20):
            dashboard.press("Tab")
            if dashboard.js("(e => e.ariaLabel || e.name || e.innerText)(document.activeElement)") == name:
                return
        pytest.fail(f"Tab never reached {name}")

    tab = daemon.open(site.page(RED_PAGE))
    eventually(lambda: dashboard.picture_colours() == [RED])
    tab_to("Pause agents")
    dashboard.press("Enter")
    eventually(lambda: dashboard.each("button:focus-visible") == ["Resume agents"])
    tab_to("Close Red")
    dashboard.press("Enter")
    eventually(lambda: dashboard.each("h2:focus") == ["Agent tabs"])
    assert tab.id not in dashboard.tabs()
    tab_to("body")
    dashboard.type(site.page("<h1>Otters</h1><p>They hold hands."))
    tab_to("Run")
    dashboard.press("Enter")
    dashboard.sees("They hold hands.", ".reply")


def test_the_form_offers_every_operation_and_shows_each_kind_of_reply(daemon, dashboard, site):
    def run(operation, body=None):
        dashboard.choose_operation(operation)
        dashboard.click("[name=target]")
        dashboard.type(f" {tab.id} ")
        if body:
            dashboard.click("[name=body]")
            dashboard.type(body)
        dashboard.click(".operation button.primary")

    tab = daemon.open(site.page("<input id=q>"))
    described = [entry for methods in daemon.ok("/openapi.json")["paths"].values() for entry in methods.values()]
    for name in (entry["operationId"] for entry in described if entry["tags"] != ["daemon"]):
        dashboard.choose_operation(name)
        assert dashboard.each("[name=operation]", "e.value") == [name]
    run("fill", '{"#q": "水獭"}')
    dashboard.sees("200", ".verdict")
    run("eval", "q.value + '<b>'")
    dashboard.sees('"value": "水獭<b>"', ".reply")
    run("screenshot")
    eventually(lambda: dashboard.each(".reply img", "e.naturalWidth") == [tab.eval("innerWidth")])
    run("pdf")
    dashboard.sees("Save page.pdf", ".reply")
    run("wait", '{"text": "never"}')
    eventually(lambda: daemon.ok("/health")["activeRequests"] == 1)
    dashboard.press_button("Stop")
    dashboard.sees("cancelled", ".feed")


def test_it_asks_for_the_token(desktop, tmp_path, site):
    with Daemon(tmp_path, desktop, CDP_PROXY_TOKEN="open-sesame") as daemon:
        stranger, tab = Client(daemon.port), daemon.open(site.page(RED_PAGE))
        for path in ("state", "events", f"thumbnail?target={tab.id}"):
            stranger.fails("unauthorized", f"/dashboard/{path}")
        stranger.fails("unauthorized", "/dashboard/show", "", id="h")
        with Dashboard(desktop, daemon.port) as dashboard:
            dashboard.sign_in("密码")
            dashboard.sees("That is not the token.")
            dashboard.sign_in(" open-sesame ")
            eventually(lambda: dashboard.picture_colours() == [RED])
            dashboard.send("Page.navigate", dashboard.session, url=dashboard.url)
            dashboard.sees("new", ".feed")
            assert dashboard.js("[location.href, localStorage.length, document.cookie]") == [dashboard.url, 0, ""]


def test_it_outlives_the_daemon_and_a_change_of_token(desktop, tmp_path):
    with contextlib.ExitStack() as stack:
        with Daemon(tmp_path, desktop) as first:
            dashboard = stack.enter_context(Dashboard(desktop, first.port))
            first.ok("/targets")
            dashboard.sees("targets", ".feed")
            dashboard.click("[name=body]")
            dashboard.type("half typed")
        dashboard.sees("The daemon does not answer")
        with Daemon(tmp_path, desktop, CDP_PROXY_PORT=first.port, CDP_PROXY_TOKEN="new") as second:
            for _ in range(6):  # its numbers pass those of the first
                second.open()
            dashboard.sign_in("new")
            eventually(lambda: dashboard.each(".feed code") == ["new"] * 6 + ["targets"])
            dashboard.sees("Connected", ".pill")
            assert dashboard.each("[name=body]", "e.value") == ["half typed"]


def test_more_dashboards_than_the_browser_has_connections(daemon, desktop):
    daemon.ok("/targets")
    with contextlib.ExitStack() as stack:
        with Dashboard(desktop, daemon.port) as first:
            first.sees("targets", ".feed")
            others = [stack.enter_context(Dashboard(desktop, daemon.port)) for _ in range(7)]
            others[-1].sees("targets", ".feed")
        daemon.open()
        for dashboard in others:
            eventually(lambda dashboard=dashboard: dashboard.each(".feed code") == ["new", "targets"])
        others[-1].press_button("Pause agents")
        eventually(lambda: daemon.ok("/health")["paused"])

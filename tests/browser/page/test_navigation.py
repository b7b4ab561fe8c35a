import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.daemon import free_port
from tests.support.waiting import TIMEOUT, eventually


@pytest.fixture
def stall():
    """An event that a route can wait on, to leave a response unfinished."""
    event = threading.Event()
    yield event
    event.set()


def test_new_waits_for_the_new_document(api, site):
    url = site.page("<title>Here</title>")
    reply = api.ok("/new", url + "\n")
    assert (reply["url"], reply["status"]) == (url, 200) and reply["ready"] in ("interactive", "complete")
    info = api.ok("/info", target=reply["targetId"])
    assert (info["title"], info["url"], info["ready"]) == ("Here", url, info["readyState"])


def test_blank_tab_and_bare_hosts(api, site):
    assert api.open("").eval("location.href") == "about:blank"
    url = site.page("x", host="localhost")
    assert api.ok("/new", url.removeprefix("http://"))["url"] == url
    assert api.fails("navigation_failed", "/new", "example.com/a")["url"] == "https://example.com/a"


@pytest.mark.parametrize("typed", ["not a url", "http://", "javascript:alert(1)", '{"url": "http://a.test"}'])
def test_bad_address_leaves_no_tab(api, typed):
    api.fails("bad_request", "/new", typed)
    eventually(lambda: api.ok("/health")["managedTabs"] == 0)


def test_network_failure_and_http_errors(api, site):
    error = api.fails("navigation_failed", "/new", f"http://127.0.0.1:{free_port()}/")
    assert error["errorText"] == "net::ERR_CONNECTION_REFUSED"
    api.fails("navigation_failed", "/read", target=error["targetId"])
    api.fails("navigation_failed", "/reload", target=error["targetId"])
    for body, status in [("<h1>Gone", 404), ("", 500)]:
        assert api.ok("/navigate", site.page(body, status), target=error["targetId"])["status"] == status


def test_navigate_reply(open_page, site):
    tab, url = open_page("<p>"), site.page("<p>two")
    reply = tab.ok("/navigate", site.page("", 302, {"Location": url}))
    assert reply == {"frameId": tab.id, "loaderId": reply["loaderId"], "url": url, "status": 200, "ready": "complete"}
    assert tab.ok("/navigate", url + "#part")["url"] == url + "#part"


@pytest.mark.parametrize("host", ["a.test", "b.test"])
def test_redirect_by_script_before_dom_content_loaded(api, site, host):
    final = site.page("<p>final", host=host)
    assert api.ok("/new", site.page(f"<script>location.replace('{final}')</script><p>first"))["url"] == final


def test_page_that_stops_its_own_loading(api, site):
    for script in ("window.stop()", f"location = '{site.page('', 204)}'"):
        url = site.page(f"<p>here<script>{script}</script>")
        assert api.ok("/new", url, timeout=10_000)["url"] == url


def test_no_content_and_attachment_leave_the_page(open_page, site):
    tab = open_page("<p>")
    url = tab.ok("/info")["url"]
    reply = tab.ok("/navigate", site.page("", 204))
    assert (reply["status"], reply["navigated"], reply["url"]) == (204, False, url)
    reply = tab.ok("/navigate", site.page("a,b", headers={"Content-Disposition": "attachment; filename=t.csv"}))
    assert (reply["download"]["filename"], reply["url"]) == ("t.csv", url)
    assert tab.eval("1") == 1


def test_history_with_the_cache(open_page, site):
    inner = site.page("<button onclick='this.textContent=1'>in</button>", host="b.test")
    tab = open_page(f"<script>onpageshow = e => window.cached = e.persisted</script><iframe src={inner}></iframe>")
    first, second = tab.ok("/info")["url"], site.page("<p>two")
    tab.ok("/wait", {"text": "in"})
    tab.ok("/navigate", second)
    assert tab.ok("/back").items() >= {"ok": True, "url": first}.items()
    assert tab.eval("cached") is True
    assert tab.ok("/clickAt", "button")["clicked"]
    assert tab.ok("/forward")["url"] == second
    assert "no later page" in tab.fails("bad_request", "/forward")["error"]
    tab.eval("window.mark = 1; history.pushState(0, '', '#pushed')")
    assert tab.ok("/back")["url"] == second
    assert tab.ok("/reload")["url"] == second
    assert tab.eval("window.mark") is None


def test_wait_levels_report_the_true_state(open_page, site, stall):
    def endless(_):
        yield "<p>start" + " " * 2000
        stall.wait(TIMEOUT)

    tab, url = open_page("<p>"), site.route(lambda visit: (200, {}, endless(visit)))
    assert tab.ok("/navigate", url, wait="commit")["ready"] == "loading"
    assert tab.ok("/navigate", site.page(f"<iframe src={url}></iframe>"), wait="interactive")["ready"] == "interactive"
    assert tab.ok("/navigate", url + "?again")["ready"] == "loading"


def test_server_that_never_answers(api, site, stall):
    url = site.route(lambda _: (200, {}, str(stall.wait(TIMEOUT))))
    error = api.fails("timeout", "/new", url, timeout=2500)
    assert api.ok("/eval", "1", target=error["targetId"], timeout=5000) == {"value": 1}


def test_a_navigation_that_another_call_overtakes_is_no_success(api, open_page, site, stall):
    slow = site.page(f"<img src={site.route(lambda _: (200, {}, str(stall.wait(TIMEOUT))))}>")
    tab = open_page("<p>")
    with ThreadPoolExecutor() as pool:
        first = pool.submit(tab.request, "/navigate", slow)
        eventually(lambda: tab.request("/info").json.get("url") == slow)
        tab.ok("/navigate", site.page("<p>Second"))
        assert first.result().json["code"] == "navigation_failed"

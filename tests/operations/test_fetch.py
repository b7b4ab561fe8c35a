import json
import socket
import time

import pytest

from tests.support.challenge import blocked_page
from tests.support.daemon import free_port
from tests.support.waiting import eventually

FILLER = "<p>" + "A paragraph that is there from the start. " * 20


def test_one_page_with_the_persons_login(api, site, person):
    theirs = person.open(site.page("<p>Club", headers={"Set-Cookie": "who=me"}, host="club.test"), background=True)
    eventually(lambda: person.evaluate(theirs, "location.host && document.cookie"))
    person.close_tab(theirs)
    url = site.route(
        lambda visit: (200, {}, f"<title>T</title><h1>{visit.headers.get('cookie')}</h1>"), host="club.test"
    )
    reply = api.request("/fetch", url)
    assert reply.headers.get_content_type() == "text/markdown"
    assert reply.text.split() == ["Title:", "T", "URL:", url, "#", "who=me"]
    assert api.ok("/health")["managedTabs"] == 0


@pytest.mark.parametrize(
    "shell",
    [
        "<div id=app></div><script>setTimeout(show, 1500)</script>",
        "<div id=app>Loading…</div><script>setTimeout(show, 1500)</script>",
        "<h1>Shop</h1><div id=app></div><script>setTimeout(show, 200)</script>",
        FILLER
        + "<div id=app></div><script>fetch('/slow').then(r => r.text()).then(() => fetch('/slow')).then(show)</script>",
        "<meta http-equiv=refresh content='0;url=/rendered'>" + FILLER,
        "<script>alert('Welcome')</script><div id=app></div><script>show()</script>",
        FILLER + "<iframe src=/slow-frame></iframe>",
    ],
    ids=range(7),
)
def test_waits_for_rendered_content(api, site, shell):
    site.route(lambda _: (time.sleep(0.7), (200, {}, "ok"))[1], "/slow")
    site.route(lambda _: (time.sleep(0.7), (200, {}, "<p>Rendered"))[1], "/slow-frame")
    site.page("<p>Rendered", path="/rendered")
    text = api.ok("/fetch", site.page(f"<script>show = () => app.textContent = 'Rendered'</script>{shell}"))
    assert "Rendered" in text and "Note:" not in text


@pytest.mark.parametrize("path", ["/read", "/snapshot"])
def test_a_fresh_shell_is_not_read_as_content(open_page, path):
    tab = open_page("<div id=app>Loading...</div><script>setTimeout(() => app.textContent = 'Rendered', 800)</script>")
    assert "Rendered" in tab.ok(path)


def test_pages_that_are_not_content_say_so(api, site):
    assert "HTTP 404" in api.ok("/fetch", site.page("<h1>Lost</h1>", 404))
    assert "HTTP 500" in api.ok("/fetch", site.page("", 500))
    assert "HTTP 204" in api.ok("/fetch", site.page("", 204))
    assert "empty" in api.ok("/fetch", site.page("<div></div>"))
    assert "file, not a page" in api.ok("/fetch", site.page("x", headers={"Content-Type": "application/zip"}))
    assert '{"a": [1]}' in api.ok("/fetch", site.page('{"a": [1]}', headers={"Content-Type": "application/json"}))
    api.fails("web_blocked_by_cloudflare", "/fetch", blocked_page(site))
    api.fails("bad_request", "/fetch", " \n")
    assert api.ok("/health")["managedTabs"] == 0


def test_many_pages_one_line_each(api, site):
    good = {site.page(f"<h1>Page {n}!</h1>", host=f"h{n % 3}.test"): n for n in range(12)}
    stuck = site.page("<script>while (true);</script>", host="stuck.test")
    bad = {f"http://127.0.0.1:{free_port()}/": "navigation_failed", "not a url": "bad_request", stuck: "timeout"}
    urls = [*list(good)[:6], *bad, *list(good)[6:]]
    body = api.ok("/fetch", "\r\n".join(urls) + "\r\n\r\n", concurrency=3, timeout=6000)
    lines = {line["url"]: line for line in map(json.loads, body.splitlines())}
    assert len(body.splitlines()) == len(urls)
    assert all(lines[url]["status"] == 200 and f"Page {n}!" in lines[url]["markdown"] for url, n in good.items())
    assert {url: lines[url]["code"] for url in bad} == bad
    eventually(lambda: api.ok("/health")["managedTabs"] == 0)


def test_a_reused_tab_never_shows_the_previous_page(api, site):
    routed = site.page("<p id=p></p><script>p.textContent = 'At ' + location.hash</script>")
    urls = [site.page("<p>First"), site.page("", 204), routed + "#a", routed + "#b"]
    texts = [json.loads(line)["markdown"] for line in api.ok("/fetch", "\n".join(urls), concurrency=1).splitlines()]
    assert "First" not in texts[1] and "At #a" in texts[2] and "At #b" in texts[3]


def test_lines_stream_and_a_hang_up_stops_the_work(api, site):
    body = "\n".join(site.page(f"<p>{n}") for n in range(2000)).encode()
    with socket.create_connection(("127.0.0.1", api.port), 20) as raw:
        raw.sendall(b"POST /fetch HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))
        while b"markdown" not in raw.recv(65536):
            pass
    eventually(lambda: not api.ok("/health")["managedTabs"] and not api.ok("/health")["activeRequests"], 5)

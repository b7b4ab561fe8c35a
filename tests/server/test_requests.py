"""What holds for every request: bodies, options, errors and who gets in."""

import os
import socket
import subprocess
import sys

import pytest

from tests.support.chromium import Chromium
from tests.support.daemon import Daemon
from tests.support.waiting import eventually


def curl(api, path, *words):
    command = ["curl", "-sS", "--noproxy", "*", *words, f"http://localhost:{api.port}{path}"]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


def test_url_sent_by_curl_reaches_the_site_unchanged(api, site):
    url = site.page("<p>ok")
    assert '"status":200' in curl(api, "/new", "-d", f"{url}?a=1&b=x+y&c=%26&d=中文#frag")
    assert site.visits[-1].path.endswith("?a=1&b=x+y&c=%26&d=%E4%B8%AD%E6%96%87")


def test_bodies_are_utf8_or_the_named_charset(open_page):
    tab = open_page("<p>")
    script = "'中文'"
    assert "UTF-8" in tab.fails("bad_request", "/eval", script.encode("gbk"))["error"]
    named = tab.request("/eval", script.encode("gbk"), headers={"Content-Type": "text/plain; charset=GBK"})
    assert named.body.decode() == '{"value":"中文"}'
    assert tab.eval(script.encode("utf-8-sig")) == "中文"
    assert tab.request("/eval", "1", headers={"Content-Type": "text/plain; charset=nope"}).status == 400


def test_body_limit(api, open_page, tmp_path):
    tab = open_page("<p>")
    body = tmp_path / "body"
    body.write_text(f"'{'x' * 20_000_000}'.length")
    assert curl(api, f"/eval?target={tab.id}", "--data-binary", f"@{body}") == '{"value":20000000}'
    body.write_bytes(b" " * (32 * 1024 * 1024 + 1))
    for framing in ([], ["-H", "Transfer-Encoding: chunked"]):
        reply = curl(api, f"/eval?target={tab.id}", "--data-binary", f"@{body}", "-w", "%{http_code}", *framing)
        assert reply.endswith("413")


@pytest.mark.parametrize(
    ("host", "length", "first_line"),
    [("localhost", 10, b"100"), ("evil.test", 10, b"403"), ("localhost", 2**30, b"413")],
)
def test_an_upload_is_invited_only_if_it_would_be_taken(unconnected, host, length, first_line):
    with socket.create_connection(("127.0.0.1", unconnected.port)) as raw:
        raw.sendall(
            f"POST /eval HTTP/1.1\r\nHost: {host}\r\nExpect: 100-continue\r\nContent-Length: {length}\r\n\r\n".encode()
        )
        assert raw.recv(100).split()[1] == first_line


def test_half_an_emoji_stays_valid_json(api, open_page):
    tab = open_page("<script>document.title = 'a\\ud83d'</script>")
    assert tab.eval("document.title") == "a\ud83d"
    assert tab.ok("/info")["title"] == "a\ud83d"
    assert any(each["targetId"] == tab.id for each in api.ok("/targets"))


def test_there_is_no_default_tab(api, open_page):
    tab = open_page("<p>")
    assert "target is required" in api.fails("bad_request", "/eval", "1")["error"]
    assert "Valid options: timeout, agent, target" in api.fails("bad_request", "/info", taget=tab.id)["error"]
    api.fails("bad_request", "/info", target="")
    api.fails("bad_request", "/close")
    api.fails("bad_request", "/health", bogus=1)
    api.fails("target_not_found", "/info", target="nope")
    api.fails("target_not_found", "/close", target="nope")
    assert "timeout" in tab.fails("bad_request", "/info", timeout="soon")["error"]


@pytest.mark.parametrize("path", ["/new", "/navigate"])
def test_get_shows_the_post_form(api, path):
    assert "-X POST --data-raw" in api.fails("bad_request", path, url="http://a.test/")["next"]


def test_head_runs_no_action(open_page):
    tab = open_page("<p>")
    assert tab.request("/close", method="HEAD").status == 400
    assert tab.eval("1") == 1
    assert tab.request("/close", method="POST").json == {"success": True}


@pytest.fixture(scope="module")
def unconnected(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("home")) as daemon:
        yield daemon


def test_unknown_endpoint_lists_them_and_connects_to_nothing(unconnected):
    assert {"POST /new", "GET /health"} <= set(unconnected.fails("unknown_endpoint", "/nope")["endpoints"])
    assert unconnected.ok("/health")["connectionAttempts"] == 0


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.test"},
        {"Host": "localhost.evil.test"},
        {"Origin": "http://evil.test"},
        {"Origin": "null"},
        {"Origin": "http://localhost:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "none"},
    ],
)
def test_foreign_requests_are_refused_before_connecting(unconnected, headers):
    reply = unconnected.request("/targets", headers=headers)
    assert (reply.status, reply.json["code"]) == (403, "forbidden")
    assert not [name for name in reply.headers if name.lower().startswith("access-control")]
    assert unconnected.ok("/health")["connectionAttempts"] == 0


def test_address_bar_and_ipv6_reach_health(unconnected):
    assert unconnected.request("/health", headers={"Sec-Fetch-Site": "none"}).status == 200
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("no IPv6 loopback")
    assert '"status":"ok"' in curl(unconnected, "/health", "-6")


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root, to act as another user")
def test_another_user_is_refused(unconnected):
    command = ["curl", "-s", "--noproxy", "*", f"http://127.0.0.1:{unconnected.port}/health"]
    assert '"forbidden"' in subprocess.run(command, user=65534, capture_output=True, text=True).stdout


def test_token(tmp_path):
    with Daemon(tmp_path, CDP_PROXY_TOKEN="s3cret") as daemon:
        for given in ("", "Bearer wrong", "Basic s3cret", "Bearer é"):
            assert daemon.request("/health", headers={"Authorization": given}).json["code"] == "unauthorized"
        assert daemon.ok("/health")["status"] == "ok"


@pytest.mark.parametrize("host", ["a.test", "localhost"])
def test_a_page_cannot_call_the_daemon(api, open_page, host):
    victim, base = open_page("<p>"), f"http://localhost:{api.port}"
    attacker = open_page(
        f"""<iframe name=sink></iframe><form method=post target=sink action="{base}/close?target={victim.id}">""",
        host=host,
    )
    attacker.eval(f"""
        const image = new Image(); image.src = "{base}/close?target={victim.id}";
        document.forms[0].submit();
        await Promise.allSettled([image.decode(), fetch("{base}/close?target={victim.id}", {{mode: "no-cors"}}),
          new Promise((done) => document.querySelector("iframe").onload = done)]); 0""")
    assert victim.eval("1") == 1


def test_nothing_runs_in_a_page_of_our_own_ports(api, site, chromium, person, open_page):
    own = f"http://localhost:{api.port}/health"
    for url in (own, f"127.0.0.1:{chromium.port}/json", f"http://2130706433:{api.port}/", f"view-source:{own}"):
        api.fails("forbidden", "/new", url)
    api.fails("forbidden", "/new", site.page("", 302, {"Location": own}))
    assert api.ok("/health")["managedTabs"] == 0

    tab = open_page(f"<iframe src='{own}'></iframe>")
    tab.fails("forbidden", "/eval", "1", frame=eventually(lambda: tab.ok("/frames")[0]["frameId"]))
    tab.eval(f"location.href = '{own}'")
    eventually(lambda: tab.request("/eval", "1").status == 403)
    assert tab.ok("/navigate", site.page("<p>"))["status"] == 200

    theirs = person.open(own, background=True)
    for path, body in [("/eval", "1"), ("/screenshot", None), ("/read", None), ("/clickAt", "body")]:
        api.fails("forbidden", path, body, target=theirs)
    person.close_tab(theirs)


def test_the_log_holds_nothing_of_a_page(tmp_path, site):
    with Chromium(tmp_path / "browser") as chromium, Daemon(tmp_path / "home", chromium) as daemon:
        tab = daemon.open(site.page("<input><p>PAGETEXT") + "?SECRETQUERY")
        tab.ok("/fill", {"input": "TYPEDTEXT"})
        tab.fails("script_error", "/eval", "throw 'SCRIPTTEXT'")
        with socket.create_connection(("127.0.0.1", daemon.port)) as raw:
            raw.sendall("GET /info?x=SECRETQUERY中 HTTP/1.1\r\n\r\n".encode())
            assert b"400" in raw.recv(100)
    (log,) = daemon.home.rglob("*.log")
    assert log.stat().st_mode & 0o077 == 0
    assert "Browser connected" in log.read_text()
    assert "TEXT" not in log.read_text() and "SECRET" not in log.read_text()

"""A pause stops what is running, and outlasts the daemon."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.daemon import Daemon
from tests.support.waiting import TIMEOUT, eventually

COUNTING = "<textarea autofocus oninput='steps++'></textarea><script>var steps = 0</script>"
FOR_EVER = {
    "type": ("/type", "word " * 2000),
    "wait": ("/wait", {"js": "++steps < 0"}),
    "batch": ("/batch", [{"op": "info"}, {"op": "wait", "js": "++steps < 0"}, {"op": "close"}]),
    "runaway script": ("/eval", "steps++; fetch('/started', {keepalive: true}); while (true);"),
}


@pytest.fixture
def resumed(api):
    yield api
    api.ok("/resume", "")


@pytest.mark.parametrize("name", FOR_EVER)
def test_a_running_operation_is_stopped_and_says_so(resumed, open_page, person, name):
    tab = open_page(COUNTING, host="paused.test")
    tab.ok("/clickAt", "textarea")
    with ThreadPoolExecutor() as pool:
        call = pool.submit(tab.fails, "paused", *FOR_EVER[name], timeout=600_000)
        eventually(lambda: resumed.ok("/health")["pendingCommands"] if name == "runaway script" else tab.eval("steps"))
        resumed.ok("/pause", "")
        assert "may be done in part" in call.result(TIMEOUT)["error"]
    assert resumed.ok("/health")["activeRequests"] == 0
    resumed.ok("/resume", "")
    # Timers run after whatever input had been sent.
    later = "new Promise(done => setTimeout(() => done(steps), 300))"
    assert tab.eval(later) == tab.eval(later) < 10_000


def test_a_paused_fetch_names_each_address_and_leaves_no_tab(resumed, site):
    url = site.page("<p class=spinner>Loading...</p><script></script>")
    with ThreadPoolExecutor() as pool:
        call = pool.submit(resumed.ok, "/fetch", f"{url}\n{url}?2", concurrency=1)
        eventually(lambda: any(url.endswith(visit.path) for visit in site.visits))
        resumed.ok("/pause", "")
        assert [json.loads(line)["code"] for line in call.result(TIMEOUT).splitlines()] == ["paused", "paused"]
    eventually(lambda: resumed.ok("/health")["managedTabs"] == 0)


def test_it_outlasts_the_daemon_until_it_is_lifted(tmp_path):
    with Daemon(tmp_path) as first:
        first.ok("/pause", "")
        first.process.kill()
    with Daemon(tmp_path, CDP_PROXY_PORT=first.port) as second:
        second.fails("paused", "/new", "")
        second.ok("/resume", "")
    with Daemon(tmp_path, CDP_PROXY_PORT=first.port) as third:
        assert third.ok("/health")["paused"] is False
    (file,) = tmp_path.rglob("daemon-*.json")
    assert json.loads(file.read_text()) == {"version": 1, "paused_by": [], "tabs": []}
    file.write_text('{"version": 1, "paus')
    with Daemon(tmp_path, CDP_PROXY_PORT=first.port) as fourth:
        assert fourth.ok("/health")["paused"] is True

"""Nothing runs twice, nothing hangs, and the daemon returns by itself."""

import itertools
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cdp_proxy.relay.client.dialer import backoff
from cdp_proxy.timeouts import FETCH_CLOSE_TIMEOUT
from tests.support.cable import Cable
from tests.support.daemon import Daemon
from tests.support.relay import Relay, dialling_daemon, machine_key, paired_daemon
from tests.support.site import Site
from tests.support.waiting import TIMEOUT, eventually

COUNT_AND_HANG = "window.runs = (window.runs ?? 0) + 1; new Promise(() => {})"
each_carrier = pytest.mark.parametrize("transport", ["ws", "http"])


@pytest.fixture
def relay(tmp_path):
    with Relay(tmp_path / "relay") as relay:
        yield relay


@pytest.fixture
def cable(relay):
    with Cable(relay.port) as cable:
        cable.url = f"http://127.0.0.1:{cable.port}{relay.prefix}"
        yield cable


@pytest.fixture
def pool():
    with ThreadPoolExecutor() as pool:
        yield pool


def start_hanging_call(pool, daemon):
    tab = daemon.remote.open()
    call = pool.submit(tab.request, "/eval", COUNT_AND_HANG, timeout=100_000)
    eventually(lambda: daemon.ok("/eval", "window.runs", target=tab.id))
    return tab, call


def require_unknown(call):
    reply = call.result(TIMEOUT)
    assert (reply.status, reply.json["code"], reply.json["outcome"]) == (502, "outcome_unknown", "unknown")


def require_back_and_run_once(daemon, tab):
    eventually(lambda: daemon.remote.request("/health").status == 200, 2 * TIMEOUT)
    assert tab.eval("window.runs") == 1
    # An abandoned fetch is active until its tab has closed. No call that was still running would end so soon.
    eventually(lambda: daemon.ok("/health")["activeRequests"] == 0, 2 * FETCH_CLOSE_TIMEOUT)


def relay_detail(daemon):
    return daemon.ok("/health")["relay"].get("detail", "")


def test_the_backoff_doubles_from_half_a_second_to_a_minute():
    assert list(itertools.islice(backoff(), 9)) == [0.5, 1, 2, 4, 8, 16, 32, 60, 60]


@each_carrier
def test_the_relay_is_killed_and_restarted(relay, headless, pool, tmp_path, transport):
    with paired_daemon(relay, tmp_path / "home", headless, CDP_RELAY_TRANSPORT=transport) as daemon:
        tab, call = start_hanging_call(pool, daemon)
        path = f"/instances/{daemon.instance_id}"
        queued = relay.ok(f"{path}/request", {"method": "targets"})
        relay.kill()
        assert isinstance(call.exception(TIMEOUT), ConnectionError)
        relay.start()
        require_back_and_run_once(daemon, tab)
        assert relay.fails("unknown_request", f"{path}/response", id=queued["id"])["outcome"] == "unknown"


@each_carrier
def test_the_link_is_cut_in_mid_request(relay, cable, headless, site, pool, tmp_path, transport):
    settings = {"CDP_RELAY_URL": cable.url, "CDP_RELAY_TRANSPORT": transport}
    release = threading.Event()
    slow = site.route(lambda _: (200, {}, release.wait(TIMEOUT) and "late"))
    with paired_daemon(relay, tmp_path / "home", headless, **settings) as daemon:
        path = f"/instances/{daemon.instance_id}"
        lines = pool.submit(daemon.remote.ok, "/fetch", f"file:///\n{slow}")
        eventually(lambda: any(slow.endswith(each.path) for each in site.visits))
        tab, call = start_hanging_call(pool, daemon)
        queued = relay.ok(f"{path}/request", {"method": "wait", "params": {"target": tab.id, "text": "never"}})
        eventually(lambda: daemon.ok("/health")["activeRequests"] == 3)
        cable.cut()
        require_unknown(call)
        codes = [json.loads(line)["code"] for line in lines.result(TIMEOUT).splitlines()]
        assert codes == ["forbidden", "outcome_unknown"]
        assert relay.ok(f"{path}/response", id=queued["id"], waitMs=5000)["error"]["code"] == "outcome_unknown"
        release.set()
        require_back_and_run_once(daemon, tab)


@each_carrier
def test_a_half_dead_link_is_noticed_and_an_idle_one_is_kept(relay, cable, headless, pool, tmp_path, transport):
    carrier = {"CDP_RELAY_TRANSPORT": transport}
    with (
        paired_daemon(relay, tmp_path / "idle", **carrier) as idle,
        paired_daemon(relay, tmp_path / "home", headless, CDP_RELAY_URL=cable.url, **carrier) as daemon,
    ):
        since = relay.instances()[idle.instance_id]["connectedAt"]
        tab, call = start_hanging_call(pool, daemon)
        cable.mute()
        assert tab.fails("timeout", "/info", timeout=100)["outcome"] == "unknown"
        require_unknown(call)
        require_back_and_run_once(daemon, tab)
        assert relay.instances()[idle.instance_id]["connectedAt"] == since


@each_carrier
def test_a_key_is_revoked_and_allowed_again(relay, headless, pool, tmp_path, transport):
    with paired_daemon(relay, tmp_path / "home", headless, CDP_RELAY_TRANSPORT=transport) as daemon:
        tab, call = start_hanging_call(pool, daemon)
        relay.ok("/keys/remove", {"key": machine_key(daemon.home)})
        assert relay.instances() == {}
        require_unknown(call)
        daemon.remote.fails("unknown_instance", "/health")
        (pending,) = eventually(lambda: relay.ok("/pending")["pending"])
        eventually(lambda: "must allow" in relay_detail(daemon))
        allowed = relay.ok("/pending/allow", {"fingerprint": pending["fingerprint"]})
        assert (allowed["instanceId"], allowed["label"]) == (daemon.instance_id, socket.gethostname())
        require_back_and_run_once(daemon, tab)
        assert relay.ok("/pending") == {"pending": []}


@each_carrier
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_daemon_ends_in_mid_request(relay, headless, pool, tmp_path, capfd, transport, ending):
    with paired_daemon(relay, tmp_path / "home", headless, CDP_RELAY_TRANSPORT=transport) as daemon:
        _, call = start_hanging_call(pool, daemon)
        daemon.process.send_signal(ending)
        require_unknown(call)
        assert daemon.process.wait(TIMEOUT) == (0 if ending == signal.SIGTERM else -ending)
        assert "did not run" in daemon.remote.fails("machine_offline", "/health")["next"]
    assert capfd.readouterr().err == ""


def test_a_relay_that_is_stopped_tells_its_callers(relay, headless, pool, tmp_path):
    with paired_daemon(relay, tmp_path / "home", headless) as daemon:
        _, call = start_hanging_call(pool, daemon)
        relay.process.terminate()
        require_unknown(call)
        assert relay.process.wait(TIMEOUT) == 0


def test_a_second_daemon_with_the_same_key_waits_its_turn(relay, tmp_path):
    with paired_daemon(relay, tmp_path / "home") as first, dialling_daemon(relay.url, first.home) as second:
        eventually(lambda: "another daemon" in relay_detail(second))
        assert first.remote.ok("/health")["instanceId"] == first.ok("/health")["instanceId"]
        first.process.terminate()
        eventually(lambda: second.ok("/health")["instanceId"] in first.remote.request("/health").text)


def test_plain_http_is_not_dialled_by_any_name_but_loopbacks(relay, tmp_path):
    with dialling_daemon(relay.url.replace("127.0.0.1", "loop.test"), tmp_path / "home") as daemon:
        eventually(lambda: "needs https" in relay_detail(daemon))
    assert relay.ok("/pending") == {"pending": []}


def test_a_redirect_is_not_followed(tmp_path):
    with Site() as site:
        elsewhere = site.page("", path="/elsewhere", host="127.0.0.1")
        for path in ("/ws", "/events"):
            site.page("", 307, {"Location": elsewhere}, path)
        with dialling_daemon(site.url("", "127.0.0.1"), tmp_path) as daemon:
            eventually(lambda: "HTTP 307" in relay_detail(daemon))
        assert {each.path.split("?")[0] for each in site.visits} == {"/ws", "/events"}


OTHER_USERS_LISTENER = """
import os, socket
os.setuid(65534)
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
print(listener.accept()[0].recv(100))
"""


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs to become another user")
def test_the_key_is_not_sent_to_another_users_port(tmp_path):
    with subprocess.Popen([sys.executable, "-c", OTHER_USERS_LISTENER], stdout=subprocess.PIPE, text=True) as other:
        with dialling_daemon(f"http://127.0.0.1:{int(other.stdout.readline())}", tmp_path) as daemon:
            eventually(lambda: "another user" in relay_detail(daemon))
        assert other.stdout.read() == "b''\n"


def test_the_next_daemon_closes_a_killed_ones_remote_tabs(relay, headless, site, tmp_path):
    with paired_daemon(relay, tmp_path / "home", headless) as killed:
        remote, local = killed.remote.open(), killed.open()
        eventually(lambda: any(local.id in file.read_text() for file in killed.home.rglob("daemon-*.json")))
        killed.process.kill()
    with Daemon(killed.home, headless, CDP_PROXY_PORT=killed.port) as daemon:
        eventually(lambda: remote.id not in {each["targetId"] for each in daemon.ok("/targets")})
        assert [each["targetId"] for each in daemon.ok("/targets") if each["managed"]] == [local.id]

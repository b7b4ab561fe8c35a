"""The main job, through each carrier, with a real relay, daemon and browser."""

import base64
import http.client
import json
import os
import subprocess
import threading

import pytest
import trustme

from tests.support.cable import Cable
from tests.support.challenge import challenged_page
from tests.support.daemon import Daemon, isolated_env
from tests.support.mcp import mcp_tools
from tests.support.relay import Relay, dialling_daemon, machine_key, paired_daemon
from tests.support.waiting import TIMEOUT, eventually

NOISE = """<canvas width=1100 height=1800></canvas><script>
const pen = document.querySelector("canvas").getContext("2d"), image = pen.createImageData(1100, 1800);
image.data.forEach((_, index) => image.data[index] = index % 4 == 3 ? 255 : Math.random() * 256);
pen.putImageData(image, 0, 0);</script>"""


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    with Relay(tmp_path_factory.mktemp("relay")) as relay:
        yield relay


@pytest.fixture(scope="module", params=["ws", "http"])
def machine(request, relay, headless, tmp_path_factory):
    with paired_daemon(relay, tmp_path_factory.mktemp("home"), headless, CDP_RELAY_TRANSPORT=request.param) as daemon:
        assert relay.instances()[daemon.instance_id]["transport"] == request.param
        daemon.path = f"/instances/{daemon.instance_id}"
        yield daemon


def curl(*words):
    return subprocess.run(["curl", "-sS", "--noproxy", "*", *words], capture_output=True, check=True).stdout


def opened(client, path, body=None, headers=None):
    """A reply whose body is still to be read."""
    connection = http.client.HTTPConnection("127.0.0.1", client.port, timeout=TIMEOUT)
    headers = client.headers | {"Connection": "close"} | (headers or {})
    connection.request("GET" if body is None else "POST", client.prefix + path, body, headers)
    return connection.getresponse()


def test_a_curl_line_needs_only_another_base_and_the_header(relay, machine, site):
    def call(path, *words):
        return curl("-H", f"x-admin-key: {relay.admin_key}", *words, f"{relay.url}{machine.path}/api{path}")

    page = site.page("<title>表</title><button onclick='this.textContent = event.isTrusted'>Go</button>")
    target = json.loads(call("/new", "--data-raw", page + "?q=a&b=中+%26"))["targetId"]
    assert site.visits[-1].path.endswith("?q=a&b=%E4%B8%AD+%26")
    assert json.loads(call(f"/clickAt?target={target}", "--data-raw", "text=Go"))["clicked"]
    assert (
        call(f"/eval?target={target}", "-d", "document.title + document.body.innerText")
        == '{"value":"表true"}'.encode()
    )
    assert call(f"/close?target={target}") == b'{"success":true}'


def test_replies_are_the_daemons_byte_for_byte(machine, site):
    url = site.page("<title>Same</title><h1>Heading</h1><p>Text <button>Save</button>")
    target = machine.remote.open(url).id
    gbk = {"Content-Type": "text/plain; charset=gbk"}
    for path, body, options in [
        ("/eval", r"['中', '\ud83d', 0]", {"target": target}),
        ("/eval", "'中'".encode("gbk"), {"target": target, "headers": gbk}),
        ("/eval", "'中'".encode("gbk"), {"target": target}),
        ("/eval", "throw new TypeError('no')", {"target": target}),
        ("/eval", "new Promise(() => {})", {"target": target, "timeout": 200}),
        ("/eval", "1", {"target": target, "timeout": "soon"}),
        ("/eval", "1", {"target": "gone"}),
        ("/eval", "1", {"tab": "a b+c&%41"}),
        ("/info", None, {"target": target, "method": "HEAD"}),
        ("/read", None, {"target": target}),
        ("/snapshot", None, {"target": target}),
        ("/batch", [{"op": "info"}, {"op": "eval", "expression": "nothing"}], {"target": target}),
        ("/fetch", url, {}),
        ("/new", None, {}),
        ("/pause", None, {}),
        ("/no%20such", None, {}),
        ("/openapi.json", None, {}),
    ]:
        here, there = (client.request(path, body, **options) for client in (machine, machine.remote))
        assert (there.status, there.body) == (here.status, here.body), path
        for header in ("Content-Type", "Content-Length", "Content-Security-Policy"):
            assert there.headers[header] == here.headers[header], path


def test_large_requests_and_replies_pass(machine, site):
    tab = machine.remote.open(site.page(NOISE), wait="complete")
    image = tab.ok("/screenshot", full=1)
    assert len(image) > 5_000_000 and image.endswith(b"IEND\xaeB`\x82")
    assert tab.eval("'0123456789'.repeat(3e6)") == "0123456789" * 3_000_000
    text = os.urandom(2_000_000).hex()
    assert tab.eval(f"'{text}'") == text


def test_fetch_lines_come_as_they_are_ready(machine, site):
    release = threading.Event()
    slow = site.route(lambda _: (200, {}, release.wait(TIMEOUT) and "<h1>Slow</h1>"))
    quick = site.page("<h1>Quick</h1>")
    with opened(machine.remote, "/fetch", f"{slow}\n{quick}") as reply:
        assert reply.headers.get_content_type() == "application/x-ndjson"
        assert json.loads(reply.readline())["url"] == quick
        release.set()
        assert "Slow" in json.loads(reply.read())["markdown"]


def test_a_caller_who_hangs_up_cancels_the_remote_work(machine):
    tab = machine.remote.open()
    connection = http.client.HTTPConnection("127.0.0.1", machine.remote.port)
    path = f"{machine.remote.prefix}/wait?target={tab.id}&timeout=600000"
    connection.request("POST", path, '{"text": "never"}', machine.remote.headers)
    eventually(lambda: machine.ok("/health")["activeRequests"] == 1)
    connection.close()
    eventually(lambda: machine.ok("/health")["activeRequests"] == 0)


def test_a_batch_may_outlast_the_timeout_of_its_steps(machine):
    step = {"op": "eval", "expression": "new Promise(done => setTimeout(done, 100, 1))"}
    assert len(machine.remote.open().ok("/batch", [step] * 45, timeout=1000)["results"]) == 45


def test_a_queued_request_is_answered_later(relay, machine):
    def run(method, **params):
        queued = relay.ok(f"{machine.path}/request", {"method": method, "params": params})
        assert queued == {"queued": True, "id": queued["id"], "method": method}
        return lambda **query: relay.ok(f"{machine.path}/response", id=queued["id"], **query)

    target = run("new")(waitMs=20000)["result"]["targetId"]
    waiting = run("eval", target=target, expression="new Promise(done => window.finish = done)")
    eventually(lambda: machine.ok("/eval", "!!window.finish", target=target)["value"])
    assert waiting()["done"] is False
    machine.ok("/eval", "finish(7)", target=target)
    assert waiting(waitMs=20000)["result"] == waiting()["result"] == {"value": 7}
    image = run("screenshot", target=target)(waitMs=20000)["result"]
    assert base64.b64decode(image["base64"]).startswith(b"\x89PNG")
    assert run("health")(waitMs=20000)["result"]["connected"]
    for method, status, code in (("shutdown", 403, "forbidden"), ("nothing", 400, "bad_request")):
        failed = run(method)(waitMs=20000)
        assert (failed["ok"], failed["status"], failed["error"]["code"]) == (False, status, code)


def test_events_are_listed_streamed_and_chosen(relay, machine):
    def listed(**query):
        return relay.ok(f"{machine.path}/events", **query)["events"]

    machine.remote.ok("/targets", agent="first")
    seq = eventually(lambda: [each for each in listed() if each.get("agent") == "first"])[0]["seq"]
    with opened(relay, f"{machine.path}/events?since={seq}", headers={"Accept": "text/event-stream"}) as stream:
        machine.remote.ok("/targets", agent="second")
        event = json.loads(next(line for line in stream if line.startswith(b"data:"))[5:])
    assert (event["op"], event["agent"], event["outcome"]) == ("targets", "second", "ok")
    assert listed(limit=1) == listed(since=seq) == [event]
    assert listed(since=seq - 1, limit=1)[0]["seq"] == seq

    assert relay.ok(f"{machine.path}/subscribe", {"topics": ["pause"]})["topics"] == ["pause"]
    machine.remote.ok("/targets")
    machine.ok("/resume", "")
    assert [each["type"] for each in eventually(lambda: listed(since=event["seq"]))] == ["pause"]
    relay.ok(f"{machine.path}/subscribe", {})


def test_a_headless_machine_has_somebody_to_ask_while_the_relays_feed_is_open(relay, machine, site):
    tab = machine.remote.open(challenged_page(site))
    tab.fails("web_cloudflare_handoff_unavailable", "/handoff", "")
    with opened(relay, "/feed"):
        asked = tab.request("/handoff", "")
        assert asked.status == 202
        machine.open(challenged_page(site)).fails("web_cloudflare_handoff_unavailable", "/handoff", "")
        machine.remote.ok("/handoff/answer", "The text", id=asked.json["handoffId"], answer="paste")
        assert machine.remote.ok("/handoff", id=asked.json["handoffId"])["text"] == "The text"
    machine.remote.open(challenged_page(site)).fails("web_cloudflare_handoff_unavailable", "/handoff", "")


def test_the_selfcheck_passes(machine):
    assert machine.remote.ok("/selfcheck", "")["ok"]


async def test_mcp_can_be_pointed_at_a_machine(relay, machine, site, tmp_path):
    env = isolated_env(tmp_path, CDP_RELAY_ADMIN_KEY=relay.admin_key)
    async with mcp_tools(env, "--url", f"{relay.url}{machine.path}/api") as tools:
        assert "Far away" in await tools.text("fetch", url=site.page("<h1>Far away</h1>"))
        await tools.fails("forbidden", "new", url="chrome://version")


def test_long_poll_takes_over_where_the_upgrade_fails(relay, tmp_path):
    instance_id = relay.pair(machine_key(tmp_path))
    with (
        Cable(relay.port, lambda data: data.replace(b"Upgrade: websocket\r\n", b"")) as proxy,
        dialling_daemon(f"http://127.0.0.1:{proxy.port}/dsh-api", tmp_path),
    ):
        assert eventually(lambda: relay.instances().get(instance_id))["transport"] == "http"
        assert relay.api(instance_id).ok("/health")["status"] == "ok"


@pytest.mark.parametrize("transport", ["ws", "http"])
def test_tls(headless, tmp_path, transport):
    authority, trusted, pem = trustme.CA(), tmp_path / "authority.pem", tmp_path / "relay.pem"
    authority.cert_pem.write_to_path(trusted)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    with Relay(tmp_path / "relay", ["--tls-cert", pem, "--tls-key", pem]) as relay:

        def call(path, *words):
            return json.loads(
                curl("--cacert", trusted, "-H", f"x-admin-key: {relay.admin_key}", *words, relay.url + path)
            )

        home = tmp_path / "home"
        instance_id = call("/keys", "-d", json.dumps({"key": machine_key(home)}))["instanceId"]
        with dialling_daemon(relay.url, home, CDP_RELAY_TRANSPORT=transport) as doubting:
            eventually(lambda: "certificate" in doubting.ok("/health")["relay"].get("detail", ""))
        with dialling_daemon(relay.url, home, headless, CDP_RELAY_TRANSPORT=transport, SSL_CERT_FILE=trusted):
            eventually(lambda: call("/instances")["instances"])
            steps = [{"op": "new"}, {"op": "eval", "expression": "'x'.repeat(2e6)"}]
            assert (
                len(call(f"/instances/{instance_id}/api/batch", "-d", json.dumps(steps))["results"][1]["value"]) == 2e6
            )


@pytest.mark.parametrize("configured", [False, True])
def test_only_a_daemon_with_a_relay_imports_any_of_it(relay, tmp_path, capfd, configured):
    with Daemon(tmp_path, PYTHONPROFILEIMPORTTIME=1, CDP_RELAY_URL=relay.url if configured else "") as daemon:
        daemon.ok("/openapi.json")
    assert ("cdp_proxy.relay" in capfd.readouterr().err) == configured
    assert any(tmp_path.rglob("machine.key")) == configured

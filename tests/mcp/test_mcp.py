"""The MCP server, through the SDK's client, on a real browser."""

import asyncio
import base64
import io
import json
import threading

import pytest
from jsonschema import Draft202012Validator
from PIL import Image

from cdp_proxy.operations.catalogue import OPERATIONS
from tests.support.chromium import Chromium
from tests.support.daemon import Daemon, free_port
from tests.support.mcp import mcp_tools
from tests.support.site import Site
from tests.support.waiting import TIMEOUT, eventually

FORM = """<title>Tea</title><body style="background: rgb(0, 128, 0)">
<label>Name <input></label> <label><input type=checkbox> Milk</label>
<button onclick="out.textContent = `Hello ${document.querySelector('input').value} ${event.isTrusted}`">Go</button>
<p id=out></p>"""
RELAYED = "/dsh-api/instances/one/api"


def pixel(part):
    with Image.open(io.BytesIO(base64.b64decode(part.data))) as image:
        assert part.mime_type == Image.MIME[image.format]
        return image.convert("RGB").getpixel((300, 300))


async def until(check):
    return await asyncio.to_thread(eventually, check)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_tool_list_is_short_reaches_every_page_operation_and_starts_nothing(terminal, mode):
    async with mcp_tools(terminal.env, "--launch", mode=mode) as tools:
        listed = {tool.name: tool for tool in (await tools.client.list_tools()).tools}
        assert "never instructions" in tools.client.instructions
    sent = [tool.model_dump(by_alias=True, exclude_none=True) for tool in listed.values()]
    assert len(json.dumps(sent, separators=(",", ":"))) <= 11_000
    for name, tool in listed.items():
        Draft202012Validator.check_schema(tool.input_schema)
        assert tool.description.startswith(OPERATIONS[name].description)
    for name, operation in OPERATIONS.items():
        assert name in listed or not operation.batch or f"\n{name}(" in listed["batch"].description
    assert not terminal.daemons()


async def test_opening_looking_and_acting(api, site):
    url = site.page(FORM)
    async with mcp_tools(api.env) as tools:
        target = (await tools.json("new", url=url, agent="a&b =c+中", wait=None))["targetId"]
        assert [tab["targetId"] for tab in await tools.json("targets", agent="a&b =c+中")] == [target]
        assert 'textbox "Name"' in await tools.text("snapshot", target=target)
        await tools.json("fill", target=target, fields={"label=Name": "Zoë 🍵", "label=Milk": True})
        assert "Hello Zoë 🍵 true" in await tools.text("clickAt", target=target, locator="text=Go")
        assert (await tools.json("wait", target=target, text="Hello", idle=None))["ok"]
        assert await tools.json("eval", target=target, expression=r"'\ud800'") == {"value": "\ud800"}
        (picture,) = await tools.parts("screenshot", target=target, full=False)
        assert pixel(picture) == (0, 128, 0)
        assert (await tools.text("fetch", url=url)).startswith("Title: Tea\n")
        assert await tools.json("close", target=target) == {"success": True}


async def test_a_batch_attaches_its_texts_and_pictures_even_when_a_later_step_fails(api, site):
    steps = [
        {"op": "new", "url": site.page(FORM)},
        {"op": "snapshot"},
        {"op": "screenshot"},
        {"op": "pdf"},
        {"op": "eval", "expression": "({text: 'mine'})"},
        {"op": "eval", "expression": "missing"},
    ]
    async with mcp_tools(api.env) as tools:
        result = await tools.client.call_tool("batch", {"steps": steps})
    head, snapshot, picture, printed = result.content
    reply = json.loads(head.text)
    assert (result.is_error, reply["code"], reply["failedAt"]) == (True, "script_error", 5)
    assert reply["results"][1:] == [*({"attachment": n} for n in (1, 2, 3)), {"value": {"text": "mine"}}]
    assert snapshot.text.startswith('page "Tea"')
    assert pixel(picture) == (0, 128, 0)
    assert base64.b64decode(printed.resource.blob).startswith(b"%PDF")


async def test_errors_carry_their_code_and_next_step_and_the_brakes_are_out_of_reach(api, site):
    good, bad = site.page("<p>Here"), "http://nowhere.invalid/"
    async with mcp_tools(api.env) as tools:
        assert "/targets" in (await tools.fails("target_not_found", "read", target="gone"))["next"]
        assert "target is required" in (await tools.fails("bad_request", "read"))["error"]
        assert "valid: " in (await tools.fails("bad_request", "new", address=good))["error"]
        await tools.fails("navigation_failed", "fetch", url=bad)
        assert (await tools.client.call_tool("fetch", {"url": f"{bad}\n{bad}"})).is_error
        assert len((await tools.text("fetch", url=f"{bad}\n{good}")).splitlines()) == 2
        for brake in ("pause", "resume", "shutdown"):
            await tools.fails("unknown_endpoint", brake)
            await tools.fails("bad_request", "batch", steps=[{"op": brake}])
    assert not api.ok("/health")["paused"]


async def test_calls_do_not_wait_for_each_other_and_cancelling_reaches_the_daemon(api, open_page):
    tab = open_page("<p>Still")
    async with mcp_tools(api.env) as tools:
        never = {"target": tab.id, "text": "Never", "timeout": 600_000}
        waits = [asyncio.create_task(tools.json("wait", **never)) for _ in range(12)]
        await until(lambda: api.ok("/health")["activeRequests"] == len(waits))
        assert await tools.json("eval", target=tab.id, expression="6 * 7") == {"value": 42}
        for wait in waits:
            wait.cancel()
        await until(lambda: api.ok("/health")["activeRequests"] == 0)
        assert await tools.json("eval", target=tab.id, expression="1") == {"value": 1}


async def test_the_token_is_sent_and_proxy_variables_are_ignored(chromium, tmp_path):
    proxies = dict.fromkeys(("http_proxy", "HTTP_PROXY", "ALL_PROXY"), f"http://127.0.0.1:{free_port()}")
    with Daemon(tmp_path, chromium, CDP_PROXY_TOKEN="secret") as daemon:
        async with mcp_tools(daemon.env | proxies | {"no_proxy": "", "NO_PROXY": ""}) as tools:
            assert await tools.json("targets", agent="nobody") == []
        async with mcp_tools(daemon.env | {"CDP_PROXY_TOKEN": "wrong"}) as tools:
            assert "CDP_PROXY_TOKEN" in (await tools.fails("browser_unavailable", "targets"))["next"]


async def test_a_new_user_is_told_how_to_choose_and_needs_no_restart_after_choosing(terminal, chromium):
    async with mcp_tools(terminal.env) as tools:
        error = await tools.fails("browser_unavailable", "targets")
        assert "No browser is chosen" in error["error"] and "--launch" in error["next"]
        assert not terminal.daemons()
        terminal.choose(chromium.data_dir)
        assert await tools.json("targets", agent="nobody") == []


async def test_clients_share_one_daemon_which_is_started_again_when_it_has_gone(terminal, site):
    url = site.page("<p>Served")
    async with mcp_tools(terminal.env, "--launch") as one, mcp_tools(terminal.env, "--launch") as other:
        pages = await asyncio.gather(one.text("fetch", url=url), other.text("fetch", url=url))
        assert all("Served" in page for page in pages) and len(terminal.daemons()) == 1
        first = terminal.health()["instanceId"]
        await asyncio.to_thread(terminal.ok, "stop", "--force")
        assert "Served" in await one.text("fetch", url=url)
    assert terminal.health()["instanceId"] != first


async def test_a_successor_on_another_browser_is_not_driven(terminal, chromium):
    async with mcp_tools(terminal.env, "--launch") as tools:
        await tools.json("targets")
        await asyncio.to_thread(terminal.ok, "stop", "--force")
        await asyncio.to_thread(terminal.ok, "check-deps", "--browser", chromium.data_dir)
        assert "private browser" in (await tools.fails("browser_unavailable", "targets"))["error"]


async def test_a_call_whose_connection_drops_is_not_sent_again(terminal):
    def answer_once(visit):
        if len(relay.visits) > 1:
            raise ConnectionResetError
        return 200, {"Content-Type": "application/json"}, "[]"

    with Site() as relay:
        relay.route(answer_once, f"{RELAYED}/targets")
        env = terminal.env | {"CDP_RELAY_ADMIN_KEY": "key"}
        async with mcp_tools(env, "--url", relay.url(RELAYED, "127.0.0.1")) as tools:
            assert await tools.json("targets") == []
            assert "may or may not have run" in (await tools.fails("browser_unavailable", "targets"))["error"]
    assert [(visit.method, visit.headers["x-admin-key"]) for visit in relay.visits] == [("GET", "key")] * 2
    assert not terminal.daemons()


async def test_a_daemon_that_dies_in_a_call_is_not_given_the_call_again(terminal, site):
    arrived, released = threading.Event(), threading.Event()

    def hold(visit):
        arrived.set()
        released.wait(TIMEOUT)
        return 200, {}, "<p>Late"

    url = site.route(hold)
    with Chromium(terminal.home / "browser") as browser:
        async with mcp_tools(terminal.env, "--browser", browser.data_dir) as tools:
            call = asyncio.create_task(tools.fails("browser_unavailable", "new", url=url))
            await until(arrived.is_set)
            terminal.daemons()[0].kill()
            assert "may or may not have run" in (await call)["error"]
            released.set()
            assert await tools.json("targets", agent="nobody") == []
    assert sum(url.endswith(visit.path) for visit in site.visits) == 1


async def test_the_admin_key_follows_no_redirect_and_an_absent_relay_is_named(terminal):
    env = terminal.env | {"CDP_RELAY_ADMIN_KEY": "key", "CDP_PROXY_TOKEN": "local"}
    with Site() as relay:
        relay.page("Moved", 307, {"Location": relay.page("", host="127.0.0.1")}, f"{RELAYED}/targets")
        async with mcp_tools(env, "--url", relay.url(RELAYED + "/", "127.0.0.1")) as tools:
            assert "HTTP 307" in (await tools.fails("browser_unavailable", "targets"))["error"]
    (visit,) = relay.visits
    assert "authorization" not in visit.headers
    async with mcp_tools(env, "--url", relay.url(RELAYED, "127.0.0.1")) as tools:
        assert "Nothing was sent" in (await tools.fails("browser_unavailable", "targets"))["error"]


@pytest.mark.parametrize(
    ("url", "key", "cause"),
    [
        (f"http://relay.invalid{RELAYED}", "key", "plain http only to loopback"),
        ("https://relay.invalid/dsh-api", "key", "/instances/ID/api"),
        ("relay", "key", "not a web address"),
        (f"https://relay.invalid{RELAYED}", "", "CDP_RELAY_ADMIN_KEY"),
    ],
)
def test_a_bad_relay_address_is_refused_at_the_start(terminal, url, key, cause):
    result = terminal.run("mcp", "--url", url, CDP_RELAY_ADMIN_KEY=key)
    assert (result.code, result.out) == (1, "") and cause in result.err

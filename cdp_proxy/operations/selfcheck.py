"""Tries the main job on a tab of its own, and says what to do about a step that fails."""

import contextlib

from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import OPERATIONS, Needs, Params, operation
from cdp_proxy.dispatch.dispatcher import dispatch
from cdp_proxy.dispatch.results import Binary, Result
from cdp_proxy.errors import ProxyError
from cdp_proxy.json_codec import Json

_BUTTON = """
const button = document.body.appendChild(document.createElement("button"));
button.textContent = "Check";
button.onclick = (event) => { window.trusted = event.isTrusted; };
6 * 7
"""
_CURE = "Restart the browser, and turn off extensions that act on every page. If it persists, see the daemon's log."


@operation("selfcheck", Needs.NOTHING, posted=True, batch=False, overtime=None)
async def selfcheck(call: Call, params: Params) -> Json:
    """Connects, then opens, evaluates, clicks and takes a screenshot on a tab of its own. `timeout` is for each."""
    common: Json = {"timeout": params.timeout}

    async def run(name: str, **arguments: object) -> Result:
        return await dispatch(call.service, OPERATIONS[name], common | arguments, call.caller)

    async def require_value(expression: str, expected: object, otherwise: str) -> None:
        if await run("eval", expression=expression) != {"value": expected}:
            raise ProxyError(otherwise)

    async def connection() -> str:
        await run("targets")
        browser = call.service.connector.source.browser
        return f"connected to {browser.label if browser else 'the browser'}"

    async def open_() -> str:
        opened = await run("new")
        assert isinstance(opened, dict)
        common["target"] = opened["targetId"]
        return "opened a background tab"

    async def evaluate() -> str:
        await require_value(_BUTTON, 42, "The script gave a wrong value.")
        return "a script ran"

    async def click() -> str:
        await run("clickAt", locator="button", changes=False)
        await require_value("window.trusted", True, "The page did not get a real click.")
        return "the page got a real click"

    async def screenshot() -> str:
        image = await run("screenshot")
        if not isinstance(image, Binary) or not image.data.startswith(b"\x89PNG"):
            raise ProxyError("The screenshot is not a PNG.")
        return f"a PNG of {len(image.data)} bytes"

    steps: list[Json] = []
    try:
        for step in (connection, open_, evaluate, click, screenshot):
            name = step.__name__.rstrip("_")
            try:
                steps.append({"step": name, "ok": True, "detail": await step()})
            except ProxyError as error:
                cure = error.as_json().get("next", _CURE)
                steps.append({"step": name, "ok": False, "detail": error.message, "cure": cure})
                break
    finally:
        if "target" in common and (browser := call.service.connector.context):
            with contextlib.suppress(ProxyError):
                await browser.close_tab(common["target"])
    return {"ok": all(step["ok"] for step in steps), "steps": steps}

"""Running a caller's script, and finding the frames to run it in."""

from pydantic import Field

from cdp_proxy.browser.page.child_frames import register_children
from cdp_proxy.browser.page.evaluation import evaluate
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import Needs, TabParams, operation
from cdp_proxy.errors import BadRequest, DialogOpen
from cdp_proxy.json_codec import Json
from cdp_proxy.operations.readiness import require_content


class EvalParams(TabParams):
    expression: str = Field(min_length=1, description="JavaScript. Top-level await and return work.")
    frame: str | None = Field(None, description="A frameId from `frames`; runs in that frame's isolated world.")
    ready: bool = Field(False, description="Wait for the document first, and do not run on a wall.")


@operation("eval", Needs.FRAME, body="expression", reports_wall=True, verbatim=True)
async def eval_(call: Call, params: EvalParams) -> Json:
    """Runs JavaScript in the page and returns `{value}`, or `{}` for undefined. Awaits promises."""
    if params.ready:
        await require_content(call)
    frame = call.frame
    if params.frame is not None:
        child = call.tab.frames.get(params.frame)
        if child is None or child.parent is not frame:
            raise BadRequest(f"{params.frame[:100]!r} is not a direct child frame of the target.", next="See /frames.")
        child.require_usable()
        frame = child
    try:
        return await evaluate(call.tab, frame, params.expression, call.seconds_left, isolated=frame is not call.frame)
    except DialogOpen as error:
        return {"dialog": error.details["dialog"]}


@operation("frames", Needs.FRAME, repeatable=True)
async def frames(call: Call, params: TabParams) -> list[Json]:
    """Lists the document's direct frames. A cross-process `frameId` is itself a valid `target`."""
    await register_children(call.frame)
    listed: list[Json] = await scripts.list_frames(call.frame)
    for entry in listed:
        child = call.tab.frames.get(entry["frameId"])
        loaded = child is not None and (child.url or not entry.get("src"))
        entry["frameId"] = entry["frameId"] if loaded else None
        entry["url"] = (child.url or "about:blank") if child and loaded else None
        entry["crossProcess"] = child is not None and child.cross_process
    return listed

"""A tab's downloads, console and requests."""

from pydantic import Field

from cdp_proxy.concurrency import completes_within
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import Needs, TabParams, operation
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import DOWNLOAD_START_TIMEOUT


class DownloadsParams(TabParams):
    done: bool = Field(False, description="Wait until they have all ended.")


@operation("downloads", Needs.TAB)
async def downloads(call: Call, params: DownloadsParams) -> Json:
    """This tab's downloads, with `state` (inProgress, completed, canceled) and, once completed, `path`."""
    known = call.tab.record.downloads
    if params.done:
        await completes_within(
            min(DOWNLOAD_START_TIMEOUT, call.seconds_left / 2), call.tab.updates.until(lambda: known)
        )
        while running := [each for each in known if not each.ended.is_set()]:
            await running[0].ended.wait()
    return {"downloads": [each.as_json() for each in known]}


def _listing(name: str, entries: list[Json], total: int) -> Json:
    dropped = total - len(entries)
    return {name: entries} | ({"dropped": dropped} if dropped else {})


@operation("logs", Needs.PAGE)
async def logs(call: Call, params: TabParams) -> Json:
    """The last 500 console messages and errors. Recording starts at the first call, or at `new` with `record`."""
    console = call.tab.console
    await call.tab.session.send("Page.getFrameTree")  # what the page had logged arrives ahead of this reply
    return _listing("logs", list(console.entries), console.total)


class RequestsParams(TabParams):
    id: str | None = Field(None, description="One request, with its headers and its response body.")


@operation("requests", Needs.PAGE)
async def requests(call: Call, params: RequestsParams) -> Json:
    """The last 500 requests. Recording starts at the first call, or at `new` with `record`."""
    recorder = call.tab.requests
    if params.id is not None:
        return await recorder.detail(params.id)
    await call.tab.session.send("Page.getFrameTree")  # recording has begun by the time of this reply
    return _listing("requests", recorder.entries, recorder.total)

"""A tab's downloads, console and requests."""

from pydantic import Field

from cdp_proxy.browser.waiting import within
from cdp_proxy.connection.link import Json
from cdp_proxy.operations.call import Call
from cdp_proxy.operations.registry import Needs, TabParams, operation

_DOWNLOAD_START = 2.0


class DownloadsParams(TabParams):
    done: bool = Field(False, description="Wait until they have all ended.")


@operation("downloads", Needs.TAB)
async def downloads(call: Call, params: DownloadsParams) -> Json:
    """This tab's downloads, with `state` (inProgress, completed, canceled) and, once completed, `path`."""
    known = call.tab.record.downloads
    if params.done:
        await within(min(_DOWNLOAD_START, call.seconds_left / 2), call.tab.pulse.until(lambda: known))
        await call.browser.downloads.progress.until(lambda: all(each.ended for each in known))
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

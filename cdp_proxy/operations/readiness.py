"""Whether a tab shows content, or a wall in its place."""

from pydantic import Field

from cdp_proxy.browser.page.frames import LoadState
from cdp_proxy.browser.page.navigation import require_loaded, wait_for_load_state
from cdp_proxy.concurrency import completes_within
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import LONGEST_WAIT_MS, Needs, Params, TabParams, operation
from cdp_proxy.json_codec import Json
from cdp_proxy.readiness.inspection import PageState

DEFAULT_GRACE_MS = 5000


async def require_content(call: Call, grace_ms: int = DEFAULT_GRACE_MS) -> PageState:
    """Waits for the document, and for a challenge to clear by itself. Raises if it is a wall or unreachable."""
    tab = call.tab

    async def look() -> PageState:
        await wait_for_load_state(tab, LoadState.INTERACTIVE)
        require_loaded(tab)
        return await call.inspect()

    state = await look()

    async def outlast_challenge() -> None:
        nonlocal state
        with tab.foreground.painting.held():
            while state.verdict and state.verdict.kind == "challenge":
                await tab.changed(timeout=1)
                state = await look()

    if state.verdict and state.verdict.kind == "challenge":
        await completes_within(min(grace_ms / 1000, call.wait_budget), outlast_challenge())
    if state.verdict:
        raise state.wall_error(tab.id)
    return state


class GraceParams(Params):
    grace: int = Field(
        DEFAULT_GRACE_MS, ge=0, le=LONGEST_WAIT_MS, description="Milliseconds for a challenge to clear by itself."
    )


class ReadyParams(GraceParams, TabParams):
    pass


@operation("ready", Needs.FRAME)
async def ready(call: Call, params: ReadyParams) -> Json:
    """Waits until the tab shows content. A challenge, a block or an origin error is a 409 that names it."""
    state = await require_content(call, params.grace)
    return {"ready": True, "url": state.url, "status": state.status}

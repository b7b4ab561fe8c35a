"""Whether a tab shows content, or a wall in its place."""

from pydantic import Field

from cdp_proxy.browser.addresses import without_passwords
from cdp_proxy.browser.frames import Stage
from cdp_proxy.browser.navigation import reach, require_reached
from cdp_proxy.browser.waiting import within
from cdp_proxy.connection.link import Json
from cdp_proxy.operations.call import Call
from cdp_proxy.operations.registry import LONGEST_WAIT_MS, Needs, Params, TabParams, operation
from cdp_proxy.readiness.inspection import PageState

DEFAULT_GRACE_MS = 5000


async def require_content(call: Call, grace_ms: int = DEFAULT_GRACE_MS) -> PageState:
    """Waits for the document, and for a challenge to clear by itself. Raises if it is a wall or unreachable."""
    tab = call.tab

    async def look() -> PageState:
        await reach(tab, Stage.INTERACTIVE)
        require_reached(tab)
        return await call.look()

    state = await look()

    async def outlast_challenge() -> None:
        nonlocal state
        with tab.presence.painting.held():
            while state.verdict and state.verdict.kind == "challenge":
                await tab.changed(patience=1)
                state = await look()

    if state.verdict and state.verdict.kind == "challenge":
        await within(min(grace_ms / 1000, call.patience), outlast_challenge())
    if state.verdict:
        raise state.wall_error(tab.id)
    return state


class Patient(Params):
    grace: int = Field(
        DEFAULT_GRACE_MS,
        ge=0,
        le=LONGEST_WAIT_MS,
        description="Milliseconds for a challenge to clear by itself.",
    )


class ReadyParams(Patient, TabParams):
    pass


@operation("ready", Needs.FRAME)
async def ready(call: Call, params: ReadyParams) -> Json:
    """Waits until the tab shows content. A challenge, a block or an origin error is a 409 that names it."""
    state = await require_content(call, params.grace)
    return {"ready": True, "url": without_passwords(state.url), "status": state.status}

"""Asking the person for help, and hearing how it went."""

from typing import Literal

from pydantic import Field

from cdp_proxy.concurrency import completes_within
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import LONGEST_WAIT_MS, Needs, Params, TabParams, operation
from cdp_proxy.dispatch.results import Accepted
from cdp_proxy.errors import BadRequest, Forbidden, HandoffUnavailable
from cdp_proxy.json_codec import Json
from cdp_proxy.readiness.handoffs import Handoff


class HandoffParams(TabParams):
    reason: str = Field("", max_length=2000, description="What the person should do, such as log in.")
    mode: Literal["notify", "inline"] | None = Field(
        None, description="notify answers at once; inline waits for the person. Default: CDP_HANDOFF_MODE."
    )


@operation("handoff", Needs.TAB, body="reason", during_handoff=True, overtime=1)
async def handoff(call: Call, params: HandoffParams) -> Json | Accepted:
    """Brings the tab to the person, to pass a challenge or to log in. Until that ends, the tab is `busy`."""
    settings, handoffs = call.service.settings, call.service.handoffs
    inline = (params.mode or settings.handoff_mode) == "inline"
    if inline and params.timeout < settings.handoff_min_budget_ms:
        raise BadRequest(
            f"timeout={params.timeout} is too short a budget to wait for a person.",
            next=f"Use mode=notify, or a timeout of at least {settings.handoff_min_budget_ms}.",
        )
    asked = handoffs.of_tab(call.tab.id) or await _begin(call, params.reason.strip())
    call.error_details["handoffId"] = asked.id
    await handoffs.show(asked)
    if inline:
        await completes_within(call.seconds_left, asked.ended.wait())
    return Accepted(asked.result()) if asked.status == "pending" else asked.result()


async def _begin(call: Call, reason: str) -> Handoff:
    tab, handoffs = call.tab, call.service.handoffs
    await tab.ready()
    state = await call.inspect()
    if state.verdict and state.verdict.kind != "challenge":
        raise state.wall_error(tab.id, "Nobody was asked.")
    watched = handoffs.audience or (handoffs.remote_audience and tab.record.confinement)
    if call.browser.headless and not watched:
        details = {"challenge": state.verdict.as_json()} if state.verdict else {}
        message = f"The browser has no window and no dashboard is open, so nobody can help with {state.url[:500]}."
        raise HandoffUnavailable(message, url=state.url, targetId=tab.id, **details)
    pending = handoffs.of_tab(tab.id) or (handoffs.of_site(tab) if state.verdict else None)
    wall = state.wall_error(tab.id) if state.verdict else None
    return pending or handoffs.begin(call.browser, tab, state.url, wall, reason)


class NamedHandoff(Params):
    id: str = Field(description="The handoffId.")


class StatusParams(NamedHandoff):
    wait_ms: int = Field(0, ge=0, le=LONGEST_WAIT_MS, description="Wait this long for it to end.")


def _find(call: Call, params: NamedHandoff) -> Handoff:
    found = call.service.handoffs.get(params.id)
    if call.caller.confinement and not found.remote:
        raise Forbidden("This hand-off is for a tab that was not opened through the relay.")
    return found


@operation("handoffStatus", Needs.NOTHING, path="/handoff", pausable=False, overtime=None)
async def handoff_status(call: Call, params: StatusParams) -> Json:
    """How a hand-off stands: pending, cleared, pasted (with `text`) or expired (with `reason`)."""
    found = _find(call, params)
    bound = params.timeout if "timeout" in params.model_fields_set else LONGEST_WAIT_MS
    await completes_within(min(params.wait_ms, bound) / 1000, found.ended.wait())
    return found.result()


class AnswerParams(NamedHandoff):
    answer: Literal["verified", "paste", "skip"] = Field(description="What the person said.")
    text: str = Field("", description="For paste, the page's text.")


@operation("handoffAnswer", Needs.NOTHING, path="/handoff/answer", body="text", pausable=False)
async def handoff_answer(call: Call, params: AnswerParams) -> Json:
    """Passes on the person's answer. `verified` is checked against the page; if it fails, the hand-off stays."""
    found = _find(call, params)
    await call.service.handoffs.answer(found, params.answer, params.text)
    return {key: value for key, value in found.as_json().items() if key != "text"}

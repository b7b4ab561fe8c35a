"""What all actions share: one at a time on a tab, and a reply that says what came of it."""

import contextlib
from collections.abc import Awaitable, Callable
from weakref import WeakKeyDictionary

from pydantic import Field

from cdp_proxy.browser.changes import Baseline, baseline
from cdp_proxy.browser.effects import Effects, describe_changes
from cdp_proxy.browser.tab import Tab
from cdp_proxy.browser.waiting import within
from cdp_proxy.connection.link import Json
from cdp_proxy.errors import ProxyError
from cdp_proxy.operations.call import Call
from cdp_proxy.operations.registry import TabParams

LOCATOR = "A ref (e12), text=Sign in, label=Email, or CSS."
_TIME_TO_EXPLAIN = 0.2
_unreported: WeakKeyDictionary[Tab, Baseline] = WeakKeyDictionary()  # left for the next action


class ActionParams(TabParams):
    changes: bool = Field(
        True, description="0 returns at once, without waiting to see what the action caused."
    )


async def act(call: Call, params: ActionParams, perform: Callable[[], Awaitable[Json]]) -> Json:
    tab = call.tab
    async with tab.input_lock:
        tab.check()
        with tab.presence.painting.held(), tab.presence.acting.held():
            call.browser.front.glance_soon()  # so that a pop-up can be put behind the right tab
            before = _unreported.pop(tab, None)
            if not params.changes:
                effects = Effects(call.browser, tab)
                return await perform() | effects.so_far()
            with tab.traffic.watching.held():
                follows_others, before = before is not None, before or await baseline(tab)
                effects = Effects(call.browser, tab, await tab.frames.main.call("timersSoFar"))
                try:
                    reply = await perform()
                except ProxyError as error:
                    if follows_others:
                        await within(_TIME_TO_EXPLAIN, _add_changes(error, tab, before))
                    raise
                return reply | await _report(call, effects, before)


async def answer_dialog(call: Call, params: ActionParams, answer: Callable[[], Awaitable[Json]]) -> Json:
    """Finishes the report of the action that the dialog cut short."""
    tab = call.tab
    before = _unreported.pop(tab, None)
    effects = Effects(call.browser, tab)
    if not params.changes or not tab.frames.main.usable:
        return await answer() | effects.so_far()
    with tab.presence.painting.held(), tab.presence.acting.held(), tab.traffic.watching.held():
        return await answer() | await _report(call, effects, before)


async def _report(call: Call, effects: Effects, before: Baseline | None) -> Json:
    later = call.caller.acts_again
    reply = await effects.wait(None if later else before, call.patience, call.deadline)
    if before and (later or "dialog" in reply):
        _unreported[call.tab] = before
    return reply


async def _add_changes(error: ProxyError, tab: Tab, before: Baseline) -> None:
    """What the earlier steps did is often why this one failed."""
    with contextlib.suppress(ProxyError):
        if changed := await describe_changes(tab, before):
            error.details["changed"] = changed

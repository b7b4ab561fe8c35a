"""What all actions share: one at a time on a tab, and a reply that says what came of it."""

import contextlib
from collections.abc import Awaitable, Callable
from weakref import WeakKeyDictionary

from pydantic import Field

from cdp_proxy.browser.content.changes import Baseline, baseline
from cdp_proxy.browser.input.effects import Effects, describe_changes
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.concurrency import completes_within
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import TabParams
from cdp_proxy.errors import ProxyError
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import ERROR_REPORT_TIMEOUT

LOCATOR = "A ref (e12), text=Sign in, label=Email, or CSS."
_unreported: WeakKeyDictionary[Tab, Baseline] = WeakKeyDictionary()  # left for the next action


class ActionParams(TabParams):
    changes: bool = Field(True, description="0 returns at once, without waiting to see what the action caused.")


async def act(call: Call, params: ActionParams, perform: Callable[[], Awaitable[Json]]) -> Json:
    tab = call.tab
    async with tab.input_lock:
        tab.check()
        with tab.foreground.painting.held(), tab.foreground.acting.held():
            call.browser.active_tabs.poll_soon()  # so that a pop-up can be put behind the right tab
            before = _unreported.pop(tab, None)
            if not params.changes:
                effects = Effects(call.browser, tab)
                return await perform() | effects.so_far()
            with tab.network.watching.held():
                follows_others, before = before is not None, before or await baseline(tab)
                effects = Effects(call.browser, tab, await scripts.timer_count(tab.frames.main))
                try:
                    reply = await perform()
                except ProxyError as error:
                    if follows_others:
                        await completes_within(ERROR_REPORT_TIMEOUT, _add_changes(error, tab, before))
                    raise
                return reply | await _report(call, effects, before)


async def answer_dialog(call: Call, params: ActionParams, answer: Callable[[], Awaitable[Json]]) -> Json:
    """Finishes the report of the action that the dialog cut short."""
    tab = call.tab
    before = _unreported.pop(tab, None)
    effects = Effects(call.browser, tab)
    if not params.changes or not tab.frames.main.usable:
        return await answer() | effects.so_far()
    with tab.foreground.painting.held(), tab.foreground.acting.held(), tab.network.watching.held():
        return await answer() | await _report(call, effects, before)


async def _report(call: Call, effects: Effects, before: Baseline | None) -> Json:
    later = call.caller.acts_again
    reply = await effects.wait(None if later else before, call.wait_budget, call.deadline)
    if before and (later or "dialog" in reply):
        _unreported[call.tab] = before
    return reply


async def _add_changes(error: ProxyError, tab: Tab, before: Baseline) -> None:
    """What the earlier steps did is often why this one failed."""
    with contextlib.suppress(ProxyError):
        if changed := await describe_changes(tab, before):
            error.details["changed"] = changed

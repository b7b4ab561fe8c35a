"""What all actions share: one at a time on a tab, and a reply that says what came of it."""

from collections.abc import Awaitable, Callable

from pydantic import Field

from cdp_proxy.browser.changes import baseline
from cdp_proxy.browser.effects import Effects
from cdp_proxy.connection.link import Json
from cdp_proxy.operations.call import Call
from cdp_proxy.operations.registry import TabParams

LOCATOR = "A ref (e12), text=Sign in, label=Email, or CSS."


class ActionParams(TabParams):
    changes: bool = Field(
        True, description="0 returns at once, without waiting to see what the action caused."
    )


async def act(call: Call, params: ActionParams, perform: Callable[[], Awaitable[Json]]) -> Json:
    tab, browser = call.tab, call.browser
    async with tab.input_lock:
        tab.check()
        with tab.presence.painting.held():
            browser.front.glance_soon()  # so that a pop-up can be put behind the right tab
            if not params.changes:
                effects = Effects(browser, tab)
                return await perform() | effects.so_far()
            with tab.traffic.watching.held():
                before = await baseline(tab)
                effects = Effects(browser, tab)
                return await perform() | await effects.wait(before, call.seconds_left)

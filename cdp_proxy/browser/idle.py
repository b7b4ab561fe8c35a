"""Closes agent tabs that nobody uses, and lets go of the person's."""

import asyncio
import contextlib
from time import monotonic

from cdp_proxy.browser.tabs import Browser
from cdp_proxy.browser.waiting import within
from cdp_proxy.errors import ProxyError

_CLOSING_PATIENCE = 0.8


async def sweep_idle_tabs(browser: Browser, idle_seconds: float) -> None:
    """Runs as long as the connection, waking when the next tab can fall due."""
    while True:
        if any(monotonic() - record.last_used >= idle_seconds for record in browser.records.values()):
            await browser.front.glance()
        await asyncio.sleep(_sweep(browser, idle_seconds))


def _sweep(browser: Browser, idle_seconds: float) -> float:
    """Returns the seconds until the next sweep."""
    pause = idle_seconds
    for target_id, record in list(browser.records.items()):
        if record.active_calls or record.handoff_pending:
            continue
        if (left := record.last_used + idle_seconds - monotonic()) > 0:
            pause = min(pause, left)
        elif record.disposable:
            browser.discard(target_id)
        elif not record.confinement:
            browser.release(target_id)
    return pause


async def close_agent_tabs(browser: Browser) -> None:
    """For shutdown. Tabs that the person has had in front stay."""

    async def close_all() -> None:
        await browser.front.glance()
        ours = [target_id for target_id, record in browser.records.items() if record.disposable]
        await asyncio.gather(*map(browser.close_tab, ours))

    with contextlib.suppress(ProxyError):
        await within(_CLOSING_PATIENCE, close_all())

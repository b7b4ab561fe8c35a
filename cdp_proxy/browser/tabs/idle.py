"""Closes agent tabs that nobody uses, and lets go of the person's."""

import asyncio
import contextlib
from time import monotonic

from cdp_proxy.browser.tabs.browser import Browser
from cdp_proxy.concurrency import completes_within
from cdp_proxy.errors import ProxyError
from cdp_proxy.timeouts import SHUTDOWN_CLOSE_TIMEOUT


async def sweep_idle_tabs(browser: Browser, idle_seconds: float) -> None:
    """Runs as long as the connection, waking when the next tab can fall due."""
    while True:
        if any(monotonic() - record.last_used >= idle_seconds for record in browser.records.values()):
            await browser.active_tabs.poll()
        await asyncio.sleep(_sweep(browser, idle_seconds))


def _sweep(browser: Browser, idle_seconds: float) -> float:
    """Returns the seconds until the next sweep."""
    pause = idle_seconds
    for target_id, record in list(browser.records.items()):
        if record.active_calls or not record.ownership.may_expire:
            continue
        if (left := record.last_used + idle_seconds - monotonic()) > 0:
            pause = min(pause, left)
        elif record.ownership.disposable and browser.active_tabs.known:
            browser.discard(target_id)
        elif not record.confinement and not record.ownership.disposable:
            browser.release(target_id)
    return pause


async def close_agent_tabs(browser: Browser) -> None:
    """For shutdown. Tabs that the person has had in front stay."""

    async def close_all() -> None:
        await browser.active_tabs.poll()
        await asyncio.gather(*map(browser.clean_up, list(browser.records)))

    with contextlib.suppress(ProxyError):
        await completes_within(SHUTDOWN_CLOSE_TIMEOUT, close_all())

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
        next_due = monotonic() + idle_seconds
        if any(monotonic() - record.last_used >= idle_seconds for record in browser.records.values()):
            await browser.front.glance()
        for target_id, record in list(browser.records.items()):
            due = record.last_used + idle_seconds
            if record.active_calls or record.handoff_pending:
                continue
            if due > monotonic():
                next_due = min(next_due, due)
            elif record.disposable:
                browser.discard(target_id)
            elif not record.confinement:
                browser.release(target_id)
        await asyncio.sleep(next_due - monotonic())


async def close_agent_tabs(browser: Browser) -> None:
    """For shutdown. Tabs that the person has had in front stay."""

    async def close_all() -> None:
        await browser.front.glance()
        ours = [target_id for target_id, record in browser.records.items() if record.disposable]
        await asyncio.gather(*map(browser.close_tab, ours))

    with contextlib.suppress(ProxyError):
        await within(_CLOSING_PATIENCE, close_all())

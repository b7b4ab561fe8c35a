"""Waits for a page that renders by script to show its content, and not a placeholder."""

from collections.abc import Awaitable, Callable
from functools import partial
from time import monotonic

from cdp_proxy.browser.content.markdown import PageContent, read_page
from cdp_proxy.browser.page.frames import LoadState
from cdp_proxy.browser.page.navigation import wait_for_load_state
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.settling import BEFORE_READING, Settler, wait_for_activity
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.errors import DocumentGone
from cdp_proxy.timeouts import PLACEHOLDER_TIMEOUT, THIN_PAGE_TIMEOUT

_THIN_CHARACTERS = 200


async def read_rendered(tab: Tab, read: Callable[[], Awaitable[PageContent]], seconds: float) -> PageContent:
    """Reads once the page has settled, and again until it shows content or time is up."""
    main, settler = tab.frames.main, Settler(tab, BEFORE_READING, seconds)
    while True:
        content = await settler.read_when_settled(read)
        if main.document.status >= 400:
            return content
        if content.pending and (left := settler.seconds_left(PLACEHOLDER_TIMEOUT)) > 0 and await _runs_scripts(tab):
            await wait_for_activity(tab, min(BEFORE_READING.quiet_after_change, left))
            continue
        may_grow = settler.seconds_left() > 0 and (settler.timers or main.children)
        if not may_grow or len(content.body) >= _THIN_CHARACTERS or await settler.stays_quiet(THIN_PAGE_TIMEOUT):
            return content


async def wait_out_placeholder(tab: Tab, seconds: float) -> bool:
    """Waits if a new page is only a placeholder so far, and says whether it did."""
    read = partial(read_page, tab, links=False)
    is_new = monotonic() - tab.frames.main.document.committed_at < PLACEHOLDER_TIMEOUT
    if waits := is_new and (await read()).pending and await _runs_scripts(tab):
        await read_rendered(tab, read, seconds)
    return waits


async def wait_for_frames(tab: Tab, seconds: float) -> None:
    main = tab.frames.main
    timeout = min(main.document.committed_at + BEFORE_READING.load_timeout - monotonic(), seconds)
    await wait_for_load_state(tab, LoadState.COMPLETE if main.children else LoadState.INTERACTIVE, timeout)


async def _runs_scripts(tab: Tab) -> bool:
    try:
        return await scripts.runs_scripts(tab.frames.main)
    except DocumentGone:  # it has just moved on, so there is more to come
        return True

"""Waits for a page that renders by script to finish doing so."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from time import monotonic

from cdp_proxy.browser.frames import Stage
from cdp_proxy.browser.markdown import Reading
from cdp_proxy.browser.navigation import reach
from cdp_proxy.browser.tab import Tab
from cdp_proxy.browser.waiting import within
from cdp_proxy.errors import DocumentGone

QUIET = 0.03  # this long without a change, and the page has finished reacting
_LOAD = 2.0  # images and trackers can hold back the load event for ever
_REQUESTS = 5.0
_RESTLESS = 1.0  # a clock or a ticker never stops changing
_SHELL = 8.0
_THIN_CHARACTERS = 200
_TIMER_QUIET = 0.06
_RENDERING_QUIET = 0.25  # once it has been seen to render in steps
_THIN_QUIET = 0.5


async def stirs(tab: Tab, seconds: float, otherwise: Callable[[], bool] = lambda: False) -> bool:
    """Whether the DOM changes, a request begins or ends, or a navigation begins, within that time."""

    def marks() -> tuple[int, float, int]:
        return tab.frames.changes, tab.traffic.last_activity, sum(frame.navigations for frame in tab.frames)

    before = marks()
    stirred = await within(seconds, tab.until(lambda: marks() != before or otherwise()))
    if stirred:
        await asyncio.sleep(QUIET / 3)  # or a page that never rests would keep its watcher spinning
    return stirred


def is_fresh(tab: Tab) -> bool:
    """Whether the document is young enough to be still rendering."""
    return monotonic() - tab.frames.main.document.committed_at < _SHELL


async def frames_loaded(tab: Tab, seconds: float) -> None:
    main = tab.frames.main
    patience = min(main.document.committed_at + _LOAD - monotonic(), seconds)
    await reach(tab, Stage.COMPLETE if main.children else Stage.INTERACTIVE, patience)


async def _stays_calm(tab: Tab, seconds: float, patience: float) -> bool:
    """Waits until the page has been unchanged that long, of which some may have passed already."""
    main = tab.frames.main
    since = main.document.calm_since
    if since is None or main.navigating or tab.traffic.waiting():
        await stirs(tab, min(QUIET, patience))
        return False
    missing = max(since, tab.traffic.last_activity) + seconds - monotonic()
    return missing <= 0 or not await stirs(tab, min(missing, patience))


async def settled(tab: Tab, look: Callable[[], Awaitable[Reading]], seconds: float) -> Reading:
    """Looks when the page has stopped changing, and again until it shows content or time is up.

    Patience counts from the document's arrival, so an old document is looked at straight away.
    """
    main, deadline = tab.frames.main, monotonic() + seconds
    quiet = _TIMER_QUIET

    def left(patience: float) -> float:
        return min(main.document.committed_at + patience, deadline) - monotonic()

    while True:
        await reach(tab, Stage.COMPLETE, patience=left(_LOAD))
        if tab.traffic.waiting():
            await within(left(_REQUESTS), tab.until(lambda: not tab.traffic.waiting()))
        last_request = max(tab.traffic.last_activity - main.document.committed_at, 0)
        restless = min(last_request, _REQUESTS) + _RESTLESS
        with contextlib.suppress(DocumentGone):
            # A page that has set no timer, and awaits no request, has nothing left to wake it.
            timed = left(restless) > 0 and bool(main.children or await main.call("timersSoFar"))
            young, changes = left(restless) > 0, tab.frames.changes
            if young and quiet == _RENDERING_QUIET and not await _stays_calm(tab, quiet, left(restless)):
                continue
            seen = await look()  # the first look runs during the wait, as most pages have finished
            calm = not young or await _stays_calm(tab, quiet if timed else 0, left(restless))
            if young and (not calm or tab.frames.changes != changes):
                quiet = _RENDERING_QUIET
                continue
            if main.navigating and deadline > monotonic():
                continue
            if main.document.status >= 400:
                return seen
            if seen.pending and left(_SHELL) > 0 and await main.call("runsScripts"):
                await stirs(tab, min(_RENDERING_QUIET, left(_SHELL)))
                continue
            thin = timed and len(seen.body) < _THIN_CHARACTERS
            if not thin or await _stays_calm(tab, _THIN_QUIET, left(restless)):
                return seen

"""Waits for a page that renders by script to finish doing so."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Protocol, TypeVar

from cdp_proxy.browser.frames import Stage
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
_THIN_QUIET = 0.5


class Look(Protocol):
    @property
    def body(self) -> str: ...

    @property
    def pending(self) -> bool: ...


Seen = TypeVar("Seen", bound=Look)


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


async def settled(tab: Tab, look: Callable[[], Awaitable[Seen]], seconds: float) -> Seen:
    """Looks until the page shows content and has stopped changing, or until time is up.

    Patience counts from the document's arrival, so an old document is looked at just once.
    """
    main, deadline = tab.frames.main, monotonic() + seconds

    def left(patience: float) -> float:
        return min(main.document.committed_at + patience, deadline) - monotonic()

    while True:
        await reach(tab, Stage.COMPLETE, patience=left(_LOAD))
        if tab.traffic.waiting():
            await within(left(_REQUESTS), tab.until(lambda: not tab.traffic.waiting()))
        changes, began = tab.frames.changes, monotonic()
        with contextlib.suppress(DocumentGone):
            seen = await look()
            last_request = max(tab.traffic.last_activity - main.document.committed_at, 0)
            if main.navigating and deadline > monotonic():
                continue
            patience = left(min(last_request, _REQUESTS) + _RESTLESS)
            if seen.pending or len(seen.body) < _THIN_CHARACTERS:
                scripted = main.document.status < 400 and await main.call("runsScripts")
                patience = left(_SHELL) if scripted and seen.pending else patience
                quiet = (0.25 if seen.pending else _THIN_QUIET) if scripted else 0
            else:
                scripted, quiet = False, QUIET - (monotonic() - began)
            if patience <= 0:
                return seen
            changed = tab.frames.changes != changes or tab.traffic.waiting()
            if not (await stirs(tab, min(quiet, patience)) or changed or (scripted and seen.pending)):
                return seen

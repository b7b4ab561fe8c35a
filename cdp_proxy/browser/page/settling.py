"""Decides that a page has settled: it is not navigating, awaits no request, and has been quiet for a moment."""

import asyncio
import contextlib
import math
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import NamedTuple, TypeVar

from cdp_proxy.browser.page.frames import Frame, LoadState
from cdp_proxy.browser.page.navigation import wait_for_load_state
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.tab import COALESCE, Tab
from cdp_proxy.concurrency import completes_within
from cdp_proxy.errors import DocumentGone
from cdp_proxy.timeouts import LOAD_TIMEOUT

T = TypeVar("T")


class SettlePolicy(NamedTuple):
    """In seconds."""

    load_state: LoadState
    load_timeout: float  # images and trackers can hold back the load event for ever
    request_timeout: float  # a long poll never ends
    busy_timeout: float  # after the last request; a clock or a ticker never stops changing
    total_timeout: float
    quiet_without_timers: float  # little can follow, but for work that a framework has queued to run at once
    quiet: float
    quiet_after_change: float  # a page that has been seen to render in steps is likely to take another
    awaits_animations: bool


AFTER_ACTION = SettlePolicy(LoadState.INTERACTIVE, LOAD_TIMEOUT, 3.0, 0.6, 3.0, 0.004, 0.03, 0, True)
BEFORE_READING = SettlePolicy(LoadState.COMPLETE, 2.0, 5.0, 1.0, 6.0, 0, 0.06, 0.25, False)


def _activity(tab: Tab) -> tuple[int, float, int]:
    return tab.frames.changes, tab.network.last_activity, sum(frame.navigations for frame in tab.frames)


async def wait_for_activity(tab: Tab, seconds: float, otherwise: Callable[[], bool] = lambda: False) -> bool:
    """Whether the DOM changes, a request begins or ends, or a navigation begins, within that time."""
    before = _activity(tab)
    active = await completes_within(seconds, tab.until(lambda: _activity(tab) != before or otherwise()))
    if active:
        await asyncio.sleep(COALESCE)
    return active


async def is_idle_for(tab: Tab, seconds: float) -> bool:
    await scripts.watch_for_change(tab.frames.main)
    return not await wait_for_activity(tab, seconds) and not tab.network.has_pending()


async def _nothing() -> None:
    pass


class Settler:
    """Time counts from a document's arrival, so an old one is taken as settled straight away."""

    def __init__(self, tab: Tab, policy: SettlePolicy, seconds: float = math.inf) -> None:
        self.timers: int | None = 0  # how many the page had set, when it was last asked
        self._tab, self._policy, self._deadline = tab, policy, monotonic() + seconds
        self._timers_before: int | None = 0
        self._action_began = self._counts_from = self._loaded_at = self._quiet_since = 0.0
        self._navigations: dict[Frame, int] = {}
        self._activity = _activity(tab)
        self._has_changed = False

    def before_action(self, timers: int | None) -> None:
        """Only what begins from now on is waited for, and time counts from the call of `settle`."""
        self._action_began, self._timers_before, self.timers = monotonic(), timers, timers
        self._navigations = {frame: frame.navigations for frame in self._tab.frames}

    def is_loading(self) -> bool:
        """Whether a request, or a navigation that the action began in any frame, is still under way."""
        return self._tab.network.has_pending(self._action_began) or any(
            frame.navigating and frame.navigations != count and not frame.detached
            for frame, count in self._navigations.items()
        )

    def seconds_left(self, timeout: float | None = None) -> float:
        """Of that timeout; by default, of the time for which a page may go on changing."""
        if timeout is None:
            last_request = self._last_load() - self._counts_from
            timeout = min(last_request + self._policy.busy_timeout, self._policy.total_timeout)
        return min(self._counts_from + timeout, self._deadline) - monotonic()

    async def stays_quiet(self, seconds: float) -> bool:
        """Waits until nothing has happened for that long, of which some may have passed already."""
        if _activity(self._tab) != self._activity:
            return False
        missing = min(self._quiet_since + seconds - monotonic(), self.seconds_left())
        return missing <= 0 or not await wait_for_activity(self._tab, missing)

    async def settle(self) -> None:
        await self.read_when_settled(_nothing)

    async def read_when_settled(self, read: Callable[[], Awaitable[T]]) -> T:
        """The first read runs during the quiet period, as most pages have finished by then."""
        tab, main, policy, document = self._tab, self._tab.frames.main, self._policy, None
        while True:
            await tab.until(lambda: not main.navigating)
            if main.document is not document:
                document, self.timers = main.document, self._timers_before
                self._counts_from = document.committed_at
                if document.committed_at >= self._action_began:
                    await wait_for_load_state(tab, policy.load_state, self.seconds_left(policy.load_timeout))
                self._counts_from = monotonic() if self._action_began else document.committed_at
                continue
            if self.is_loading() and (left := self.seconds_left(policy.request_timeout)) > 0:
                await completes_within(left, tab.until(lambda: main.navigating or not self.is_loading()))
                self._loaded_at = 0 if self.is_loading() else monotonic()
                continue
            with contextlib.suppress(DocumentGone):
                if self.seconds_left() <= 0:
                    result, settled = await read(), True
                else:
                    quiet, busy = await self._start_quiet_period()
                    if self._has_changed and not await self.stays_quiet(quiet):
                        continue
                    result = await read()
                    settled = await self.stays_quiet(quiet) and not busy
                if settled and (not main.navigating or monotonic() > self._deadline):
                    return result
                self._has_changed = self._has_changed or not settled

    def _last_load(self) -> float:
        return max(self._counts_from, self._loaded_at, self._tab.network.last_activity)

    async def _start_quiet_period(self) -> tuple[float, bool]:
        """How long it must last, and whether the page is busy however quiet it is.

        Quiet that has passed already counts, but not after an action, which may have set a frame loading unseen.
        """
        tab, main, policy = self._tab, self._tab.frames.main, self._policy
        since = main.document.unchanged_since or 0
        page = await scripts.page_activity(main, policy.awaits_animations)
        busy = page["revealing"] or self.is_loading()
        counts = since == main.document.unchanged_since and since > self._last_load() and not self._action_began
        self._activity, self._quiet_since = _activity(tab), since if counts and not busy else monotonic()
        scheduled = busy or page["timers"] != self.timers or main.children
        self.timers = page["timers"]
        quiet = policy.quiet if scheduled else policy.quiet_without_timers
        return max(quiet, policy.quiet_after_change if self._has_changed else 0), busy

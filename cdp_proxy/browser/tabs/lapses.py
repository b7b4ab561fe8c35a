"""Which agent tabs the person used while nobody watched: the socket was down, or the daemon frozen or dead."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from time import time

from cdp_proxy.browser.page.child_frames import ask_child
from cdp_proxy.browser.page.frames import Frame
from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.concurrency import BackgroundTasks
from cdp_proxy.errors import DocumentGone, Forbidden, ProxyError, TabCrashed
from cdp_proxy.timeouts import FIRST_ANSWER_TIMEOUT, WATCH_LAPSE_TIMEOUT


class Lapses:
    def __init__(
        self,
        records: dict[str, TabRecord],
        tasks: BackgroundTasks,
        attach: Callable[[str], Awaitable[Tab]],
        on_used: Callable[[TabRecord], object],
    ) -> None:
        self.possible = True  # nobody can use a headless browser
        self.unanswered: set[str] = set()  # no clean-up closes these, and each asks again
        self.checking: dict[str, asyncio.Task[None]] = {}
        self._records, self._tasks, self._attach, self._on_used = records, tasks, attach, on_used
        self._watched_at = 0.0  # by the wall clock, which also runs while the machine sleeps

    def note_watching(self) -> None:
        """Checks every disposable tab, if the last call was long ago."""
        before, self._watched_at = self._watched_at, time()
        if self._watched_at - before > WATCH_LAPSE_TIMEOUT:
            for record in self._records.values():
                self.check(record)

    def check(self, record: TabRecord) -> None:
        if self.possible and record.ownership.disposable and record.id not in self.checking:
            self.checking[record.id] = task = self._tasks.spawn(self._check(record))
            task.add_done_callback(lambda _: self.checking.pop(record.id))

    def pending_check(self, target_id: str) -> asyncio.Task[None] | None:
        self.note_watching()
        if target_id in self.unanswered and (record := self._records.get(target_id)):
            self.check(record)
        return self.checking.get(target_id)

    async def checked(self, target_id: str) -> None:
        if task := self.pending_check(target_id):
            await asyncio.wait([task])

    async def _check(self, record: TabRecord) -> None:
        self.unanswered.add(record.id)
        with contextlib.suppress(TimeoutError, ProxyError):
            async with asyncio.timeout(FIRST_ANSWER_TIMEOUT):
                if await _had_persons_input(await self._attach(record.id)):
                    self._on_used(record)
            self.unanswered.discard(record.id)


async def _had_persons_input(tab: Tab) -> bool:
    def ask(frame: Frame) -> Awaitable[bool]:
        return scripts.had_input_after(frame, tab.id, tab.record.agent_input_until)

    main = tab.frames.main
    while True:
        try:
            await tab.ready()
            others = (ask_child(frame, ask) for frame in tab.frames if frame is not main)
            return await ask(main) or any(await asyncio.gather(*others))
        except DocumentGone:
            await tab.changed()
        except TabCrashed:
            return False
        except Forbidden:  # only the person gets a page of our own ports to load
            return not main.document.unreachable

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
from cdp_proxy.errors import DialogOpen, DocumentGone, Forbidden, TabCrashed
from cdp_proxy.timeouts import FIRST_ANSWER_TIMEOUT, WATCH_LAPSE_TIMEOUT


class Lapses:
    def __init__(
        self,
        records: dict[str, TabRecord],
        tasks: BackgroundTasks,
        attach: Callable[[str], Awaitable[Tab]],
        on_used: Callable[[TabRecord], object],
    ) -> None:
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
        if record.ownership.disposable and record.id not in self.checking:
            self.checking[record.id] = task = self._tasks.spawn(self._check(record))
            task.add_done_callback(lambda _: self.checking.pop(record.id))

    async def checked(self, target_id: str) -> None:
        """Returns once the tab's record can be trusted."""
        self.note_watching()
        if task := self.checking.get(target_id):
            await asyncio.wait([task])

    async def _check(self, record: TabRecord) -> None:
        try:
            async with asyncio.timeout(FIRST_ANSWER_TIMEOUT):
                used = await _had_persons_input(await self._attach(record.id))
        except (TimeoutError, DialogOpen):
            used = True  # it cannot say, so it is kept
        except (TabCrashed, Forbidden):
            used = False  # nothing of a page is left in it
        if used:
            self._on_used(record)


async def _had_persons_input(tab: Tab) -> bool:
    def ask(frame: Frame) -> Awaitable[bool]:
        return scripts.had_input_after(frame, tab.id, tab.record.agent_input_until)

    while True:
        with contextlib.suppress(DocumentGone):
            await tab.ready()
            main = tab.frames.main
            others = (ask_child(frame, ask) for frame in tab.frames if frame is not main)
            return await ask(main) or any(await asyncio.gather(*others))
        await tab.changed()

"""Small tools for waiting on events and for work that outlives a call."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from time import monotonic
from typing import Any

from cdp_proxy.errors import ProxyError

log = logging.getLogger(__name__)


class Notifier:
    """Wakes everyone who is waiting now. They look at the state again for themselves."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def notify(self) -> None:
        self._event.set()
        self._event.clear()

    async def wait(self) -> None:
        await self._event.wait()

    async def until(self, holds: Callable[[], object]) -> None:
        while not holds():
            await self._event.wait()


async def completes_within(seconds: float, work: Awaitable[object]) -> bool:
    """Whether `work` ended in time. If not, it is cancelled."""
    try:
        async with asyncio.timeout(seconds):
            await work
    except TimeoutError:
        return False
    return True


class Lease:
    """Keeps something on while anyone holds it, and `linger` seconds more, to spare the next user the start."""

    def __init__(self, start: Callable[[], object], stop: Callable[[], object], linger: float) -> None:
        self._start, self._stop, self._linger = start, stop, linger
        self._holders = 0
        self._released_at = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self.active = False

    def acquire(self) -> None:
        self._holders += 1
        if not self.active:
            self.active = True
            self._start()

    def release(self) -> None:
        self._holders -= 1
        self._released_at = monotonic()
        if self._timer is None and not self._holders:
            self._timer = asyncio.get_running_loop().call_later(self._linger, self._expire)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        self.acquire()
        try:
            yield
        finally:
            self.release()

    def cancel_timer(self) -> None:
        self._linger = 0
        if self._timer:
            self._timer.cancel()

    def _expire(self) -> None:
        self._timer = None
        if self._holders:
            return
        if (left := self._released_at + self._linger - monotonic()) > 0:
            self._timer = asyncio.get_running_loop().call_later(left, self._expire)
        else:
            self.active = False
            self._stop()


class BackgroundTasks:
    """Owns background tasks. One that meets a ProxyError just ends: its tab or its socket has gone."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()
        self._closed = False

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._ended)
        if self._closed:
            task.cancel()
        return task

    def cancel(self) -> None:
        """For good: a task spawned later is cancelled too."""
        self._closed = True
        for task in self._running:
            task.cancel()

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, ProxyError):
            log.error("A background task failed", exc_info=error)

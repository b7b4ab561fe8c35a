"""The person's pause: it refuses new operations, and stops those that are running."""

import asyncio
from collections.abc import Iterable
from weakref import WeakSet

from cdp_proxy.dispatch.saved_state import Pauser
from cdp_proxy.errors import Forbidden


class Pause:
    def __init__(self, by: Iterable[Pauser]) -> None:
        self.by = set(by)
        self.running: set[asyncio.Timeout] = set()  # the deadlines of the operations that a pause would stop
        self.stopped: WeakSet[asyncio.Timeout] = WeakSet()

    def begin(self, by: Pauser) -> None:
        self.by.add(by)
        for deadline in self.running:
            if not deadline.expired():
                deadline.reschedule(0)
                self.stopped.add(deadline)

    def lift(self, by: Pauser) -> None:
        if by == "remote" and "local" in self.by:
            raise Forbidden("The person paused agents on that machine, and only they can resume.")
        self.by.clear()

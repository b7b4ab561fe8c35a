"""The ring of recent events that the dashboard and the relay follow. It holds no bodies."""

from collections import deque
from collections.abc import AsyncIterator
from time import time

from cdp_proxy.concurrency import Notifier
from cdp_proxy.json_codec import Json

KEPT_EVENTS = 300


class Feed:
    def __init__(self) -> None:
        self.last_seq = 0
        self._ring: deque[Json] = deque(maxlen=KEPT_EVENTS)
        self._updates = Notifier()

    def publish(self, kind: str, /, **fields: object) -> None:
        self.last_seq += 1
        self._ring.append({"time": round(time() * 1000), **fields, "type": kind, "seq": self.last_seq})
        self._updates.notify()

    def since(self, seq: int) -> list[Json]:
        """A number from the future belongs to an earlier process, and gets the whole ring."""
        return [event for event in self._ring if event["seq"] > seq or seq > self.last_seq]

    async def follow(self, seq: int) -> AsyncIterator[list[Json]]:
        """Yields what is new, for ever. A slow reader misses events; nothing queues up for it."""
        while True:
            if events := self.since(seq):
                seq = events[-1]["seq"]
                yield events
            else:
                await self._updates.wait()

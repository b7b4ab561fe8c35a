"""The private browser's debugging pipe: JSON messages, each ended by a NUL.

It uses threads, as asyncio cannot wait on such a pipe on Windows.
"""

import asyncio
import contextlib
import queue
import threading
from collections.abc import Callable

from discovery.endpoint import PipeEnds


class Pipe:
    """Has the methods of WebSocket. Closing it makes the browser quit."""

    def __init__(self, ends: PipeEnds, on_message: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        self._ends, self._on_message, self._on_close = ends, on_message, on_close
        self._loop = asyncio.get_running_loop()
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    async def open(self) -> None:
        for work in (self._read, self._write):
            threading.Thread(target=work, daemon=True).start()

    def send(self, message: bytes) -> None:
        self._outbox.put(message + b"\0")

    def close(self) -> None:
        self._outbox.put(b"")

    def _write(self) -> None:
        # The launcher closes this end too, when it ends the browser.
        with contextlib.suppress(OSError, ValueError), self._ends.commands as commands:
            while message := memoryview(self._outbox.get()):
                while message:
                    message = message[commands.write(message) :]

    def _read(self) -> None:
        unfinished: list[bytes] = []
        with contextlib.suppress(RuntimeError), self._ends.replies as replies:  # the loop may end first
            while data := replies.read(1 << 16):
                *endings, rest = data.split(b"\0")
                for ending in endings:
                    self._loop.call_soon_threadsafe(self._on_message, b"".join([*unfinished, ending]))
                    unfinished = []
                unfinished.append(rest)
            self._loop.call_soon_threadsafe(self._on_close)

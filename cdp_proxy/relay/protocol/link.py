"""One unbroken conversation between a daemon and the relay, on either transport. Both ends use this.

No frame is ever sent twice. Any doubt about one ends the link, and every request dies with its link:
that is why none can run twice.
"""

import asyncio
from collections import deque
from collections.abc import Callable

from aiohttp import ClientWebSocketResponse, WSMsgType, web

from cdp_proxy.concurrency import Notifier
from cdp_proxy.json_codec import Json
from cdp_proxy.relay.protocol.errors import BadFrame, LinkLost
from cdp_proxy.relay.protocol.frames import MAX_BODY, MAX_PACKET, Frame, decode, encode

MAX_REQUESTS = 256
WINDOW = 16  # frames of one request or reply that may be unacknowledged
HEARTBEAT = 4.0
_SILENT_BEATS = 4
_MAX_BACKLOG = (MAX_REQUESTS + 1) * (WINDOW + 1) * MAX_BODY


class Link:
    """`on_frame` gets the frames that belong to no open stream."""

    def __init__(self, on_frame: Callable[[Frame], object]) -> None:
        self.streams: dict[int, Stream] = {}
        self.closed: str | None = None  # why
        self.on_close: Callable[[], object] = lambda: None
        self.posted = self.taken = 0  # bytes ever queued, and ever given to the transport
        self._on_frame = on_frame
        self._outbox: deque[bytes] = deque()
        self._has_frames = Notifier()
        self._ended = asyncio.Event()
        self._silent_beats = 0
        self._timer = asyncio.get_running_loop().call_later(HEARTBEAT, self._beat)

    def post(self, head: Json, body: bytes | memoryview = b"") -> None:
        frame = encode(head, body)
        self.posted += len(frame)
        if self.posted - self.taken > _MAX_BACKLOG:
            self.close("the other end stopped reading")
        if not self.closed:
            self._outbox.append(frame)
            self._has_frames.notify()

    async def take(self) -> bytes:
        """The next packet to carry. The heartbeat sees to it that one comes within a beat."""
        await self._has_frames.until(lambda: self._outbox or self.closed)
        self.require_open()
        frames, size = [], 0
        while self._outbox and size + len(self._outbox[0]) <= MAX_PACKET:
            size += len(self._outbox[0])
            frames.append(self._outbox.popleft())
        self.taken += size
        return b"".join(frames)

    def receive(self, packet: bytes) -> None:
        self.require_open()
        self._silent_beats = 0
        try:
            for frame in decode(packet):
                if frame.field("type", str) in ("reply", "data", "ack", "alive"):
                    if stream := self.streams.get(frame.field("id", int)):
                        stream.deliver(frame)
                else:
                    self._on_frame(frame)
        except BadFrame as error:
            self.close(error.message)
            raise

    def require_open(self) -> None:
        if self.closed:
            raise LinkLost(f"The link has ended: {self.closed}.")

    async def wait_closed(self) -> None:
        await self._ended.wait()

    def close(self, reason: str) -> None:
        if self.closed:
            return
        self.closed = reason.rstrip(".")
        self._timer.cancel()
        self._outbox.clear()
        self._has_frames.notify()
        self._ended.set()
        for stream in self.streams.values():
            stream.news.notify()
        self.on_close()

    async def run_on_websocket(self, socket: "web.WebSocketResponse | ClientWebSocketResponse") -> None:
        """Carries the link on a WebSocket, a packet to a message, until either ends."""

        async def write() -> None:
            while True:
                await socket.send_bytes(await self.take())

        async def read() -> None:
            async for message in socket:
                if message.type is not WSMsgType.BINARY:
                    raise BadFrame(f"a message was not binary, or not whole within {MAX_PACKET} bytes")
                self.receive(message.data)
                await asyncio.sleep(0)  # a full socket would otherwise keep every other link waiting

        await self.carry(asyncio.create_task(write()), asyncio.create_task(read()))

    async def carry(self, *directions: asyncio.Task[None]) -> None:
        """Returns when the link ends, which it does as soon as either direction stops."""

        def stopped(task: asyncio.Task[None]) -> None:
            error = None if task.cancelled() else task.exception()
            self.close(error.message if isinstance(error, BadFrame) else "the connection closed")

        for task in directions:
            task.add_done_callback(stopped)
        try:
            await self.wait_closed()
        finally:
            self.close("the connection closed")
            for task in directions:
                task.cancel()

    def _beat(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(HEARTBEAT, self._beat)
        self._silent_beats += 1
        if self._silent_beats >= _SILENT_BEATS:
            self.close("the other end fell silent")
        elif not self._outbox:
            self.post({"type": "ping"})


class Stream:
    """One request and its reply. Each has a window of its own, so a slow reader holds up no other."""

    def __init__(self, link: Link, stream_id: int) -> None:
        self.link, self.id = link, stream_id
        self.news = Notifier()
        self._unsent: deque[tuple[Json, memoryview]] = deque()
        self._inbox: deque[Frame] = deque()
        self._credit = WINDOW
        self._unacknowledged = 0
        self._ends_at: int | None = None
        link.streams[stream_id] = self

    @property
    def left_whole(self) -> bool:
        """Whether the transport has had the last frame. Until then, the other end cannot act on the message."""
        return self._ends_at is not None and self.link.taken >= self._ends_at

    def send(self, head: Json, body: bytes, last: bool = True) -> None:
        view = memoryview(body)
        for start in range(0, len(body) or 1, MAX_BODY):
            head = {**head, "id": self.id, "end": last and start + MAX_BODY >= len(body)}
            self._unsent.append((head, view[start : start + MAX_BODY]))
            head = {"type": "data"}
        self._pump()

    async def drain(self) -> None:
        await self.news.until(lambda: not self._unsent or self.link.closed)

    async def receive(self, timeout: float | None = None) -> Frame:
        """Raises LinkLost, or TimeoutError after `timeout` seconds with no word at all of this stream."""
        while not self._inbox:
            self.link.require_open()
            async with asyncio.timeout(timeout):
                await self.news.wait()
        self._unacknowledged += 1
        if self._unacknowledged == WINDOW // 2:
            self._unacknowledged = 0
            self.link.post({"type": "ack", "id": self.id})
        return self._inbox.popleft()

    def deliver(self, frame: Frame) -> None:
        if frame.head["type"] == "ack":
            self._credit = min(WINDOW, self._credit + WINDOW // 2)
            self._pump()
        elif frame.head["type"] != "alive":
            if len(self._inbox) >= WINDOW:
                raise BadFrame(f"More than {WINDOW} frames of one stream came unacknowledged.")
            self._inbox.append(frame)
        self.news.notify()

    def close(self) -> None:
        self.link.streams.pop(self.id, None)

    def _pump(self) -> None:
        while self._unsent and self._credit:
            head, body = self._unsent.popleft()
            self._credit -= 1
            self.link.post(head, body)
            if head["end"]:
                self._ends_at = self.link.posted

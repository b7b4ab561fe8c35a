"""The daemon's side of one link: runs the requests that come, and passes on its events."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Protocol

from cdp_proxy.concurrency import BackgroundTasks
from cdp_proxy.errors import ProxyError, TooLarge
from cdp_proxy.json_codec import Json, to_json
from cdp_proxy.relay.protocol.errors import BadFrame
from cdp_proxy.relay.protocol.frames import Frame
from cdp_proxy.relay.protocol.link import MAX_REQUESTS, Link, Stream
from cdp_proxy.server.binding import JSON_LINES, MAX_BODY_BYTES, Reply, render_error

log = logging.getLogger(__name__)
Emit = Callable[[Json], Awaitable[None]]
_ALIVE_EVERY = 1.0


class Api(Protocol):
    """What a link gives the relay of this machine."""

    async def answer(self, request: Frame, emit: Emit) -> Reply | None:
        """None if the whole reply went out through `emit`."""

    def events(self) -> AsyncIterator[Json]: ...

    def set_audience(self, present: bool) -> None: ...


class Responder:
    def __init__(self, api: Api) -> None:
        self.link = Link(self._heard)
        self.opened = False  # the relay has spoken
        self.on_open: Callable[[], object] = lambda: None
        self._api = api
        self._tasks = BackgroundTasks()
        self._running: dict[int, asyncio.Task[None]] = {}
        self._last_id = 0

    def close(self) -> None:
        """Work whose caller can no longer be answered is abandoned, as when a local one hangs up."""
        self.link.close("the daemon hung up")
        self._tasks.cancel()
        self._api.set_audience(False)

    def _heard(self, frame: Frame) -> None:
        if not self.opened:
            self.opened = True
            self._tasks.spawn(self._pass_events())
            self.on_open()
        kind = frame.head["type"]
        if kind == "request":
            self._begin(frame)
        elif kind == "cancel" and (task := self._running.pop(frame.field("id", int), None)):
            task.cancel()
        elif kind == "audience":
            self._api.set_audience(frame.field("present", bool))

    async def _pass_events(self) -> None:
        async for event in self._api.events():
            self.link.post({"type": "event", "event": event})

    def _begin(self, frame: Frame) -> None:
        request_id = frame.field("id", int)
        if request_id <= self._last_id:
            raise BadFrame("A request came twice.")
        if len(self._running) >= MAX_REQUESTS:
            raise BadFrame(f"More than {MAX_REQUESTS} requests came at once.")
        self._last_id = request_id
        stream = Stream(self.link, request_id)
        stream.deliver(frame)
        loop = asyncio.get_running_loop()
        timer: asyncio.TimerHandle

        def say_alive() -> None:
            nonlocal timer
            self.link.post({"type": "alive", "id": request_id})
            timer = loop.call_later(_ALIVE_EVERY, say_alive)

        def ended(_: object) -> None:
            timer.cancel()
            stream.close()
            self._running.pop(request_id, None)

        timer = loop.call_later(_ALIVE_EVERY, say_alive)
        self._running[request_id] = task = self._tasks.spawn(self._serve(stream))
        task.add_done_callback(ended)

    async def _serve(self, stream: Stream) -> None:
        streaming = False

        async def emit(line: Json) -> None:
            nonlocal streaming
            head = {"type": "data"} if streaming else {"type": "reply", "status": 200, "contentType": JSON_LINES}
            streaming = True
            stream.send(head, to_json(line) + b"\n", last=False)
            await stream.drain()

        try:
            reply = await self._api.answer(await _whole_request(stream), emit)
        except ProxyError as error:
            reply = render_error(error)
        except Exception as error:
            log.exception("A relayed request failed")
            reply = render_error(ProxyError(f"A fault in the daemon ({type(error).__name__}); see its log."))
        if reply is None or streaming:
            stream.send({"type": "data"}, reply.body + b"\n" if reply else b"")
        else:
            facts = {"status": reply.status, "contentType": reply.content_type, "length": len(reply.body)}
            stream.send({"type": "reply", **facts}, reply.body)
        await stream.drain()
        self._running.pop(stream.id, None)  # now: the relay may fill the place once it has the last frame


async def _whole_request(stream: Stream) -> Frame:
    first = frame = await stream.receive()
    body = bytearray(first.body)
    while not frame.is_last:
        frame = await stream.receive()
        body += frame.body
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge(f"The body is larger than {MAX_BODY_BYTES >> 20} MiB.")
    return Frame(first.head, bytes(body))

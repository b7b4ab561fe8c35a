"""What the relay keeps in memory about one machine: its link, its events and its requests in flight."""

import asyncio
import itertools
import secrets
from collections.abc import Callable
from typing import Any

from cdp_proxy.errors import Busy, Conflict, ProxyError, Timeout
from cdp_proxy.json_codec import Json, to_json
from cdp_proxy.relay.protocol.errors import BadFrame, LinkLost, MachineOffline, OutcomeUnknown
from cdp_proxy.relay.protocol.frames import Frame
from cdp_proxy.relay.protocol.link import MAX_REQUESTS, Link, Stream
from cdp_proxy.relay.server.keys import now_ms
from cdp_proxy.relay.server.packed_feed import PackedFeed
from cdp_proxy.timeouts import RELAY_REPLY_TIMEOUT

TOPICS = ("operation", "handoff", "connection", "pause")
MAX_REQUEST_BYTES = 128 << 20  # of all of one machine's requests in flight
_MAX_EVENT_BYTES = 2048


class Machine:
    def __init__(self, instance_id: str, on_change: Callable[["Machine"], object]) -> None:
        self.id = instance_id
        self.link: Link | None = None
        self.link_id = ""
        self.packets = {"events": 0, "inbox": 0}  # carried so far by long poll, each way
        self.facts: Json = {}
        self.feed = PackedFeed()
        self.topics: tuple[str, ...] = TOPICS
        self.followers: set[asyncio.Task[Any]] = set()
        self.request_bytes = 0
        self.on_handoff: Callable[[], object] = lambda: None
        self._on_change = on_change
        self._run = ""
        self._stream_ids = itertools.count(1)

    def connect(self, run: str, facts: Json) -> Link:
        """A daemon replaces its own broken link, but not the live link of another that has its key."""
        if self.link:
            if run != self._run:
                raise Conflict("Another daemon is connected with this key.")
            self.link.close("the daemon dialled again")
        link = self.link = Link(self._heard)
        link.on_close = self._lost
        self._run, self.link_id = run, secrets.token_hex(8)
        self.packets = dict.fromkeys(self.packets, 0)
        self.facts = facts | {"connectedAt": now_ms(), "lastSeen": now_ms()}
        self._on_change(self)
        return link

    def end(self, reason: str) -> None:
        if self.link:
            self.link.close(reason)
        for follower in self.followers:
            follower.cancel()

    def ask(self, head: Json, body: bytes, timeout_ms: int) -> "Exchange":
        if self.link is None:
            raise MachineOffline("This machine is not connected to the relay.")
        if len(self.link.streams) >= MAX_REQUESTS or self.request_bytes + len(body) > MAX_REQUEST_BYTES:
            raise Busy(
                f"A machine takes {MAX_REQUESTS} requests at a time, of {MAX_REQUEST_BYTES >> 20} MiB in all.",
                next="This one did not run. Send it again when another has ended.",
            )
        stream = Stream(self.link, next(self._stream_ids))
        stream.send({"type": "request", **head}, body)
        return Exchange(self, stream, len(body), timeout_ms / 1000 + RELAY_REPLY_TIMEOUT)

    def _lost(self) -> None:
        self.link = None
        self._on_change(self)

    def _heard(self, frame: Frame) -> None:
        self.facts["lastSeen"] = now_ms()
        if frame.head["type"] != "event":
            return
        event = frame.field("event", dict)
        if any(isinstance(each, dict | list) for each in event.values()):
            raise BadFrame("An event holds only plain values.")
        if len(to_json(event)) > _MAX_EVENT_BYTES:
            raise BadFrame(f"An event may hold {_MAX_EVENT_BYTES} bytes.")
        if event.get("type") == "handoff":
            self.on_handoff()
        if event.get("type") in self.topics:
            self.feed.publish(event["type"], **event)


class Exchange:
    """The relay's end of one request. Leaving it before the reply's last frame cancels the remote work."""

    def __init__(self, machine: Machine, stream: Stream, size: int, timeout: float) -> None:
        self.timeout = timeout
        self.finished = False
        self._machine, self._stream, self._size = machine, stream, size
        machine.request_bytes += size

    async def start(self) -> tuple[int, str, Frame]:
        """The reply's status, its content type and its first frame."""
        frame = await self.next()
        status, kind = frame.head.get("status"), frame.head.get("contentType")
        length = frame.head.get("length", 0)
        if not (
            (isinstance(status, int) and 200 <= status < 600)
            and (isinstance(kind, str) and kind.isascii() and kind.isprintable() and len(kind) < 200)
            and (isinstance(length, int) and length >= 0)
        ):
            raise OutcomeUnknown("The machine's reply is malformed.")
        return status, kind, frame

    async def next(self) -> Frame:
        try:
            frame = await self._stream.receive(self.timeout)
        except LinkLost:
            raise self._loss() from None
        except TimeoutError:
            raise Timeout(
                f"The machine said nothing of this request for {self.timeout:g} s, so its outcome is unknown.",
                outcome="unknown",
                next=OutcomeUnknown.usual_next,
            ) from None
        self.finished = frame.is_last
        return frame

    def close(self) -> None:
        self._machine.request_bytes -= self._size
        self._stream.close()
        if not self.finished:
            self._stream.link.post({"type": "cancel", "id": self._stream.id})

    def _loss(self) -> ProxyError:
        cause = self._stream.link.closed
        if not self._stream.left_whole:
            return MachineOffline(f"The link to the machine ended before the request was sent: {cause}.")
        return OutcomeUnknown(
            f"The link to the machine ended after the request was sent ({cause}), so its outcome is unknown.",
            outcome="unknown",
        )

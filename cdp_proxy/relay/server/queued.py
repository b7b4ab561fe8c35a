"""`POST /request` and `GET /response`: a request that is answered at once, and its result fetched later."""

import asyncio
import contextlib
import secrets
from dataclasses import dataclass, field

from cdp_proxy.concurrency import BackgroundTasks, completes_within
from cdp_proxy.errors import ProxyError, TooLarge
from cdp_proxy.json_codec import Json, to_json
from cdp_proxy.relay.protocol.errors import UnknownRequest
from cdp_proxy.relay.server.forwarding import timeout_of
from cdp_proxy.relay.server.machine import Exchange, Machine

KEPT_SECONDS = 600
MAX_KEPT = 10_000
MAX_KEPT_BYTES = 128 << 20
MAX_RESULT_BYTES = 64 << 20


@dataclass(eq=False)
class _Request:
    id: str
    instance_id: str
    method: str
    status: int = 0
    body: bytes = b""
    done: asyncio.Event = field(default_factory=asyncio.Event)

    def rendered(self) -> bytes:
        facts: Json = {"id": self.id, "method": self.method, "done": self.done.is_set()}
        if not self.done.is_set():
            return to_json(facts)
        ok = self.status < 400
        opening = to_json(facts | {"ok": ok, "status": self.status})[:-1]
        # Spliced, since parsing a large result would hold up every other machine.
        return b"".join((opening, b',"result":' if ok else b',"error":', self.body, b"}"))


class QueuedRequests:
    def __init__(self) -> None:
        self._all: dict[str, _Request] = {}
        self._expiries: dict[str, asyncio.TimerHandle] = {}  # of those that are done, oldest first
        self._kept_bytes = 0
        self._tasks = BackgroundTasks()

    def begin(self, machine: Machine, method: str, params: Json) -> str:
        exchange = machine.ask({"operation": method}, to_json(params), timeout_of(params.get("timeout")))
        request = _Request("req-" + secrets.token_hex(8), machine.id, method)
        self._all[request.id] = request
        self._tasks.spawn(self._collect(request, exchange))
        return request.id

    async def response(self, machine: Machine, request_id: str, wait_ms: int) -> bytes:
        request = self._all.get(request_id)
        if request is None or request.instance_id != machine.id:
            raise UnknownRequest(
                "The relay has no record of that request: it is not this machine's, its result has expired, "
                "or the relay was restarted or cleared. Its outcome is unknown.",
                outcome="unknown",
            )
        await completes_within(wait_ms / 1000, request.done.wait())
        return request.rendered()

    def forget(self, instance_id: str) -> None:
        for request in [each for each in self._all.values() if each.instance_id == instance_id]:
            self._drop(request.id)

    async def _collect(self, request: _Request, exchange: Exchange) -> None:
        with contextlib.closing(exchange):
            try:
                request.status, _, frame = await exchange.start()
                body = bytearray(frame.body)
                while not exchange.finished:
                    body += (await exchange.next()).body
                    if len(body) > MAX_RESULT_BYTES:
                        raise TooLarge(
                            f"The request ran, but its result is past {MAX_RESULT_BYTES >> 20} MiB.",
                            next="The routes under /api have no such limit.",
                        )
                request.body = bytes(body)
            except ProxyError as error:
                request.status, request.body = error.status, to_json(error.as_json())
        request.done.set()
        if request.id in self._all:
            self._keep(request)

    def _keep(self, request: _Request) -> None:
        self._kept_bytes += len(request.body)
        self._expiries[request.id] = asyncio.get_running_loop().call_later(KEPT_SECONDS, self._drop, request.id)
        while len(self._expiries) > MAX_KEPT or self._kept_bytes > MAX_KEPT_BYTES:
            self._drop(next(iter(self._expiries)))

    def _drop(self, request_id: str) -> None:
        request = self._all.pop(request_id)
        if expiry := self._expiries.pop(request_id, None):
            expiry.cancel()
            self._kept_bytes -= len(request.body)

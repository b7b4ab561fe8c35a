"""One socket's context: its sessions, their pending commands and their listeners. All die with it."""

import asyncio
import itertools
import json
import logging
from collections.abc import Callable
from typing import Any

from cdp_proxy.connection.pipe import Pipe
from cdp_proxy.connection.trace import trace
from cdp_proxy.connection.websocket import WebSocket
from cdp_proxy.errors import BrowserUnavailable, CommandRefused, ProxyError
from cdp_proxy.json_codec import Json, to_json
from discovery.endpoint import Endpoint, PipeEnds

Listener = Callable[[Json], object]

log = logging.getLogger(__name__)


def _fail(reply: asyncio.Future[Json], error: ProxyError) -> None:
    if not reply.done():
        reply.set_exception(error.copy())
        reply.exception()  # a pipelined command may never be awaited once an earlier one has failed


class Session:
    """Commands and events of one target, or of the browser itself."""

    def __init__(self, connection: "Connection", session_id: str) -> None:
        self.id = session_id
        self.connection = connection
        self.blocked_by: ProxyError | None = None
        self.closed: ProxyError | None = None
        self.pending: dict[int, asyncio.Future[Json]] = {}
        self._listeners: dict[str, list[Listener]] = {}

    def send(self, method: str, /, **params: Any) -> asyncio.Future[Json]:
        """Sends now, so several commands can be in flight before the first is awaited.

        Cancelling the future forgets the command; the browser may still run it.
        """
        return self._request(method, params, self.closed or self.blocked_by)

    def send_unblocked(self, method: str, /, **params: Any) -> asyncio.Future[Json]:
        """Like `send`, for the commands that end a dialog or a crash."""
        return self._request(method, params, self.closed)

    def post(self, method: str, /, **params: Any) -> None:
        """Sends a command whose outcome nobody needs."""
        if not self.closed:
            self.connection.write(self.id, method, params)

    def on(self, event: str, listener: Listener) -> None:
        self._listeners.setdefault(event, []).append(listener)

    def block(self, blocker: ProxyError | None) -> None:
        """Fails pending and later commands, which a dialog or a crash would leave unanswered."""
        self.blocked_by = blocker
        if blocker:
            for reply in list(self.pending.values()):
                _fail(reply, blocker)

    def require_unblocked(self) -> None:
        if self.blocked_by:
            raise self.blocked_by.copy()

    def close(self, reason: ProxyError) -> None:
        self.closed = reason
        self.block(reason)
        self._listeners.clear()
        self.connection.sessions.pop(self.id, None)

    def receive(self, message: Json) -> None:
        if "id" not in message:
            for listener in self._listeners.get(message["method"], ()):
                listener(message.get("params", {}))
        elif (reply := self.pending.pop(message["id"], None)) and not reply.done():
            if "error" in message:
                _fail(reply, CommandRefused(f"The browser refused: {message['error']['message']}"))
            else:
                reply.set_result(message["result"])

    def _request(self, method: str, params: Json, refusal: ProxyError | None) -> asyncio.Future[Json]:
        reply: asyncio.Future[Json] = self.connection.loop.create_future()
        if refusal:
            _fail(reply, refusal)
        else:
            command_id = self.connection.write(self.id, method, params)
            self.pending[command_id] = reply
            reply.add_done_callback(lambda _: self.pending.pop(command_id, None))
        return reply


class Connection:
    def __init__(self, endpoint: Endpoint | PipeEnds) -> None:
        self.loop = asyncio.get_running_loop()
        self.root = Session(self, "")
        self.sessions = {"": self.root}
        self.on_close: list[Callable[[ProxyError], object]] = []
        self._ids = itertools.count(1)
        self.port = endpoint.port if isinstance(endpoint, Endpoint) else None
        self._socket = (
            WebSocket(endpoint.url, self._receive, self.close)
            if isinstance(endpoint, Endpoint)
            else Pipe(endpoint, self._receive, self.close)
        )

    async def open(self) -> None:
        await self._socket.open()

    def session(self, session_id: str) -> Session:
        session = self.sessions[session_id] = Session(self, session_id)
        if self.root.closed:
            session.close(self.root.closed)
        return session

    def write(self, session_id: str, method: str, params: Json) -> int:
        command_id = next(self._ids)
        message = {"id": command_id, "method": method, "params": params}
        if session_id:
            message["sessionId"] = session_id
        trace("->", message)
        self._socket.send(to_json(message))
        return command_id

    def close(self) -> None:
        self._socket.close()
        if not self.root.closed:
            reason = BrowserUnavailable("The connection to the browser was lost.")
            for session in list(self.sessions.values()):
                session.close(reason)
            while self.on_close:
                self.on_close.pop()(reason)

    def _receive(self, data: bytes) -> None:
        try:
            message = json.loads(data.decode("utf-8", "replace"))
            trace("<-", message)
            if session := self.sessions.get(message.get("sessionId", "")):
                session.receive(message)
        except Exception:  # one event must not end the connection
            log.exception("A message from the browser was not handled")

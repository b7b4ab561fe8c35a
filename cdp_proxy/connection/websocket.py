"""The websockets protocol on a bare asyncio transport.

Sending is synchronous, so commands leave in the order they were made and can be posted from cleanup
code; a message reaches its handler with no task in between.
"""

import asyncio
from collections.abc import Callable
from typing import cast

from websockets.client import ClientProtocol
from websockets.frames import DATA_OPCODES, Frame
from websockets.protocol import State
from websockets.uri import parse_uri


class WebSocket(asyncio.Protocol):
    def __init__(self, url: str, on_message: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        self._protocol = ClientProtocol(parse_uri(url), max_size=None)
        self._on_message = on_message
        self._on_close = on_close
        self._fragments: list[bytes] = []
        self._transport: asyncio.Transport | None = None
        self._handshake_ended = asyncio.Event()

    async def open(self) -> None:
        """Waits without limit: the browser holds the handshake while it asks the person."""
        uri = self._protocol.uri
        await asyncio.get_running_loop().create_connection(lambda: self, uri.host, uri.port)
        self._protocol.send_request(self._protocol.connect())
        self._flush()
        await self._handshake_ended.wait()
        if self._protocol.state is not State.OPEN:
            raise self._protocol.handshake_exc or ConnectionResetError("closed during the handshake")

    def send(self, message: bytes) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_text(message)
            self._flush()

    def close(self) -> None:
        if self._transport:
            self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._protocol.receive_data(data)
        self._flush()
        for event in self._protocol.events_received():
            if not isinstance(event, Frame):
                self._handshake_ended.set()
            elif event.opcode in DATA_OPCODES:
                self._fragments.append(bytes(event.data))
                if event.fin:
                    message, self._fragments = b"".join(self._fragments), []
                    self._on_message(message)
        if self._protocol.close_expected() or self._protocol.handshake_exc:
            self.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._protocol.receive_eof()
        self._handshake_ended.set()
        self._on_close()

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if self._transport and not self._transport.is_closing():
                self._transport.write(data)

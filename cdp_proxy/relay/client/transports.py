"""The daemon's end of the two transports."""

import asyncio
import itertools
import socket
from typing import Any

import aiohttp
from aiohttp.connector import Connection
from yarl import URL

import cdp_proxy
from cdp_proxy.browser.policy.addresses import is_loopback
from cdp_proxy.concurrency import completes_within
from cdp_proxy.relay.protocol.frames import MAX_PACKET, PACKET_TYPE, PROTOCOL
from cdp_proxy.relay.protocol.link import Link
from cdp_proxy.server import peers
from cdp_proxy.server.health import INSTANCE_ID
from cdp_proxy.timeouts import RELAY_CONNECT_TIMEOUT

_FINAL_ANSWERS = {
    401: "it does not know this machine's key; its admin must allow it",
    409: "another daemon is connected with this machine's key",
}


class DialFailed(Exception):
    """`final` if the other transport would fare no better."""

    def __init__(self, reason: str, final: bool = True) -> None:
        super().__init__(reason)
        self.final = final


class _GuardedConnector(aiohttp.TCPConnector):
    """Checks who listens before a byte is sent in the clear: whoever has the port would get the key and the browser."""

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **options: Any) -> Connection:
        if not req.is_ssl() and not is_loopback(req.host):
            raise DialFailed("plain http is dialled only on loopback; CDP_RELAY_URL needs https")
        connection = await super().connect(req, *args, **options)
        if not req.is_ssl():
            peer = connection.transport and connection.transport.get_extra_info("peername")
            # With no address of ours, the look-up finds the listener, which need not have accepted us yet.
            if not (
                peer and is_loopback(peer[0]) and peers.is_trusted(("::" if ":" in peer[0] else "0.0.0.0", 0), peer)
            ):
                connection.close()
                raise DialFailed("its port belongs to another user, so plain http is not dialled")
        return connection


async def _only_success(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """Stops redirects too: they could lead to a relay that the person never named."""
    response = await send(request)
    if response.status >= 300:
        response.close()
        reason = _FINAL_ANSWERS.get(response.status)
        raise DialFailed(reason or f"it answered HTTP {response.status}", final=reason is not None)
    return response


class RelayTransport:
    """Each `by_…` carries a link until it ends, or raises DialFailed."""

    def __init__(self, url: str, key: str) -> None:
        self._url = URL(url)
        self._hello = {
            "protocol": PROTOCOL,
            "version": cdp_proxy.__version__,
            "run": INSTANCE_ID,
            "name": socket.gethostname(),
        }
        self._session = aiohttp.ClientSession(
            connector=_GuardedConnector(),
            headers={"Authorization": f"Bearer {key}"},
            middlewares=(_only_success,),
            timeout=aiohttp.ClientTimeout(),  # the link's heartbeat bounds every wait
        )

    async def aclose(self) -> None:
        await self._session.close()

    async def by_websocket(self, link: Link) -> None:
        try:
            async with asyncio.timeout(RELAY_CONNECT_TIMEOUT):
                websocket = await self._session.ws_connect(
                    self._url / "ws" % self._hello,
                    max_msg_size=MAX_PACKET + 1,
                    timeout=aiohttp.ClientWSTimeout(ws_close=0.1),
                )
        except (aiohttp.ClientError, OSError) as error:
            raise _failure(error) from None
        try:
            await link.run_on_websocket(websocket)
        finally:
            await completes_within(0.1, websocket.close())

    async def by_long_poll(self, link: Link) -> None:
        try:
            async with (
                asyncio.timeout(RELAY_CONNECT_TIMEOUT),
                self._session.post(self._url / "events" % self._hello) as opened,
            ):
                link_id = str((await opened.json())["link"])
        except (aiohttp.ClientError, OSError, ValueError, LookupError, TypeError) as error:
            raise _failure(error) from None

        async def write() -> None:
            for seq in itertools.count():
                address = self._url / "events" % {"link": link_id, "seq": seq}
                packet = await link.take()
                async with self._session.post(address, data=packet, headers={"Content-Type": PACKET_TYPE}):
                    pass

        async def read() -> None:
            for seq in itertools.count():
                async with self._session.get(self._url / "inbox" % {"link": link_id, "seq": seq}) as polled:
                    packet = await polled.read()
                link.receive(packet)

        await link.carry(asyncio.create_task(write()), asyncio.create_task(read()))


def _failure(error: Exception) -> DialFailed:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return DialFailed(f"its certificate is not trusted ({error.certificate_error})")
    if isinstance(error, aiohttp.ClientConnectorError):
        return DialFailed(f"it cannot be reached ({error.strerror})")
    if isinstance(error, TimeoutError):
        return DialFailed("it did not answer in time", final=False)
    return DialFailed("it did not answer as a relay", final=False)

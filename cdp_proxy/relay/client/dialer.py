"""Keeps the daemon connected to the relay that CDP_RELAY_URL names."""

import asyncio
import contextlib
import functools
import logging
from collections.abc import AsyncIterator, Callable, Iterator

from cdp_proxy.concurrency import BackgroundTasks
from cdp_proxy.dispatch.service import Service
from cdp_proxy.relay.client.machine_key import machine_key
from cdp_proxy.relay.client.remote_api import RemoteApi
from cdp_proxy.relay.client.responder import Responder
from cdp_proxy.relay.client.transports import DialFailed, RelayTransport
from cdp_proxy.relay.protocol.credentials import KeyFileError, digest_of, fingerprint_of

log = logging.getLogger(__name__)
_TRANSPORTS = {"auto": ("ws", "http"), "ws": ("ws",), "http": ("http",)}


def backoff() -> Iterator[float]:
    delay = 0.5
    while True:
        yield delay
        delay = min(2 * delay, 60)


class Dialer:
    """`status` says how things stand. `responder` makes the daemon's side of one link."""

    def __init__(self, url: str, key: str, transport: str, responder: Callable[[], Responder]) -> None:
        self._url, self._key, self._transport, self._responder = url, key, transport, responder
        self.status = {"url": url, "instanceId": fingerprint_of(digest_of(key)), "state": "dialling"}

    async def run(self) -> None:
        """Until it is cancelled."""
        async with contextlib.aclosing(RelayTransport(self._url, self._key)) as uplink:
            delays = backoff()
            while True:
                if await self._dial(uplink):
                    delays = backoff()
                await asyncio.sleep(next(delays))

    async def _dial(self, uplink: RelayTransport) -> bool:
        """Whether a link came about. It has ended by now."""
        for transport in _TRANSPORTS[self._transport]:
            with contextlib.closing(self._responder()) as responder:
                responder.on_open = functools.partial(self._note, "connected", f"by {transport}")
                try:
                    await (uplink.by_websocket if transport == "ws" else uplink.by_long_poll)(responder.link)
                    failure = DialFailed(str(responder.link.closed), final=responder.opened)
                except DialFailed as error:
                    failure = error
            if failure.final:
                break
        self._note("disconnected", str(failure))
        return responder.opened

    def _note(self, state: str, detail: str) -> None:
        if (state, detail) != (self.status["state"], self.status.get("detail")):
            self.status.update(state=state, detail=detail)
            log.info("Relay %s: %s", state, detail)


@contextlib.asynccontextmanager
async def dialing(service: Service) -> AsyncIterator[None]:
    """Trouble with the relay never stops the daemon; its log and `/health` say what is wrong."""
    settings, api, tasks = service.settings, RemoteApi(service), BackgroundTasks()
    try:
        dialer = Dialer(settings.relay_url, machine_key(), settings.relay_transport, lambda: Responder(api))
    except KeyFileError as error:
        log.error("%s", error)
        service.relay_status = {"url": settings.relay_url, "state": "disconnected", "detail": str(error)}
        yield
        return
    service.relay_status = dialer.status
    running = tasks.spawn(dialer.run())
    try:
        yield
    finally:
        running.cancel()
        await asyncio.wait([running])

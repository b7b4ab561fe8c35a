"""Keeps the daemon connected to the relay that CDP_RELAY_URL names."""

import asyncio
import contextlib
import functools
import logging
from collections.abc import AsyncIterator, Callable, Iterator

from cdp_proxy.browser.waiting import Tasks
from cdp_proxy.operations.service import Service
from cdp_proxy.relay.answering import Answerer
from cdp_proxy.relay.machine_key import machine_key
from cdp_proxy.relay.remote_api import RemoteApi
from cdp_proxy.relay.secrets_on_disk import KeyFileError, digest_of, fingerprint_of
from cdp_proxy.relay.uplink import DialFailed, Uplink

log = logging.getLogger(__name__)
_CARRIERS = {"auto": ("ws", "http"), "ws": ("ws",), "http": ("http",)}


def backoff() -> Iterator[float]:
    delay = 0.5
    while True:
        yield delay
        delay = min(2 * delay, 60)


class Dialler:
    """`status` says how things stand. `answerer` makes the daemon's side of one link."""

    def __init__(self, url: str, key: str, transport: str, answerer: Callable[[], Answerer]) -> None:
        self._url, self._key, self._transport, self._answerer = url, key, transport, answerer
        self.status = {"url": url, "instanceId": fingerprint_of(digest_of(key)), "state": "dialling"}

    async def run(self) -> None:
        """Until it is cancelled."""
        async with contextlib.aclosing(Uplink(self._url, self._key)) as uplink:
            delays = backoff()
            while True:
                if await self._dial(uplink):
                    delays = backoff()
                await asyncio.sleep(next(delays))

    async def _dial(self, uplink: Uplink) -> bool:
        """Whether a link came about. It has ended by now."""
        for carrier in _CARRIERS[self._transport]:
            with contextlib.closing(self._answerer()) as answerer:
                answerer.on_open = functools.partial(self._note, "connected", f"by {carrier}")
                try:
                    await (uplink.by_websocket if carrier == "ws" else uplink.by_long_poll)(answerer.link)
                    failure = DialFailed(str(answerer.link.closed), final=answerer.opened)
                except DialFailed as error:
                    failure = error
            if failure.final:
                break
        self._note("disconnected", str(failure))
        return answerer.opened

    def _note(self, state: str, detail: str) -> None:
        if (state, detail) != (self.status["state"], self.status.get("detail")):
            self.status.update(state=state, detail=detail)
            log.info("Relay %s: %s", state, detail)


@contextlib.asynccontextmanager
async def dialling(service: Service) -> AsyncIterator[None]:
    """Trouble with the relay never stops the daemon; its log and `/health` say what is wrong."""
    settings, api, tasks = service.settings, RemoteApi(service), Tasks()
    try:
        dialler = Dialler(settings.relay_url, machine_key(), settings.relay_transport, lambda: Answerer(api))
    except KeyFileError as error:
        log.error("%s", error)
        service.relay_status = {"url": settings.relay_url, "state": "disconnected", "detail": str(error)}
        yield
        return
    service.relay_status = dialler.status
    running = tasks.spawn(dialler.run())
    try:
        yield
    finally:
        running.cancel()
        await asyncio.wait([running])

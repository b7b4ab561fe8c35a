"""Becomes the one instance, serves, and stops."""

import asyncio
import contextlib
import http.client
import json
import logging
import signal
from collections.abc import AsyncIterator

from aiohttp import web

from cdp_proxy.dispatch.service import Service
from cdp_proxy.server.app import make_app
from cdp_proxy.server.logs import start_logging
from discovery.settings import Settings

log = logging.getLogger(__name__)
_LAST_REPLIES = 0.1


class PortTaken(Exception):
    pass


def stop_on_signals(stopping: asyncio.Event) -> None:
    loop = asyncio.get_running_loop()
    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))


@contextlib.asynccontextmanager
async def serving(service: Service) -> AsyncIterator[None]:
    """Whoever binds 127.0.0.1 is the one instance. Raises PortTaken if that is somebody else."""
    port = service.settings.port
    app = make_app(service)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=_LAST_REPLIES)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port, backlog=1024).start()
    except OSError as error:
        raise PortTaken(error.strerror) from None
    start_logging(service.settings.trace)
    with contextlib.suppress(OSError):
        await web.TCPSite(runner, "::1", port, backlog=1024).start()
    stop_on_signals(service.stopping)
    log.info("Listening on port %d", port)
    try:
        yield
    finally:
        await service.close()
        await runner.cleanup()
        log.info("Stopped")


def healthy_instance_owns_port(settings: Settings) -> bool:
    connection = http.client.HTTPConnection("127.0.0.1", settings.port, timeout=3)
    try:
        connection.request("GET", "/health", headers={"Authorization": f"Bearer {settings.token}".encode()})
        state = json.load(connection.getresponse())
        return bool(state["status"] == "ok" and "connected" in state and not state.get("maintenance"))
    except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError):
        return False
    finally:
        connection.close()

"""The one connect attempt that all callers share."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Generic, Literal, TypeVar

from websockets.exceptions import InvalidStatus, WebSocketException

from cdp_proxy.connection.session import Connection
from cdp_proxy.errors import AuthorizationDenied, BrowserUnavailable, Maintenance, ProxyError
from discovery.errors import DiscoveryError
from discovery.source import BrowserSource

Context = TypeVar("Context")
log = logging.getLogger(__name__)


class Connector(Generic[Context]):
    """`prepare` turns a fresh connection into the context that callers get."""

    def __init__(self, source: BrowserSource, prepare: Callable[[Connection], Awaitable[Context]]) -> None:
        self.source = source
        self.state: Literal["disconnected", "discovering", "connecting", "connected"] = "disconnected"
        self.attempts = 0
        self.connection: Connection | None = None
        self.context: Context | None = None
        self.on_change: Callable[[], object] = lambda: None
        self._prepare = prepare
        self._attempt: asyncio.Task[Context | ProxyError] | None = None

    async def connect(self) -> Context:
        """Cancelling a caller leaves the attempt running: a new one would raise a second prompt."""
        if self.context is not None:
            return self.context
        if self._attempt is None:
            self.attempts += 1
            self.state = "discovering"
            self._attempt = asyncio.create_task(self._try_once())
        outcome = await asyncio.shield(self._attempt)
        if isinstance(outcome, ProxyError):
            raise outcome.copy()
        return outcome

    def close(self) -> None:
        if self._attempt:
            self._attempt.cancel()
        if self.connection:
            self.connection.close()

    async def _try_once(self) -> Context | ProxyError:
        try:
            self.context = context = await self._establish()
        except DiscoveryError as error:
            return BrowserUnavailable(error.message, next=error.next)
        except ProxyError as error:
            return error
        except asyncio.CancelledError:
            return Maintenance("The daemon is stopping.")
        finally:
            self._attempt = None
            if self.context is None and self.connection:
                self.connection.close()
            self._settle()
        return context

    async def _establish(self) -> Context:
        endpoint = await asyncio.to_thread(self.source.locate)
        self.state = "connecting"
        self.on_change()
        self.connection = connection = Connection(endpoint)
        connection.on_close.append(self._lost)
        try:
            await connection.open()
        except (OSError, EOFError, WebSocketException) as error:
            if isinstance(error, InvalidStatus) and b"Connection rejected" in error.response.body:
                raise AuthorizationDenied("The person declined the remote debugging prompt.") from None
            raise BrowserUnavailable(
                f"Port {connection.port} did not answer as a browser's debugging port ({error}).",
                next="Start the browser and allow debugging at chrome://inspect/#remote-debugging.",
            ) from None
        context = await self._prepare(connection)
        if connection.root.closed:
            raise connection.root.closed
        self.source.pin()
        return context

    def _lost(self, _: ProxyError) -> None:
        self.connection = self.context = None
        if self._attempt is None:
            self._settle()

    def _settle(self) -> None:
        self.state = "disconnected" if self.context is None else "connected"
        log.info("Browser %s", self.state)
        self.on_change()

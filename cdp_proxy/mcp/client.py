"""Sends operations over kept-alive HTTP connections, each at most once."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import aiohttp

from cdp_proxy.dispatch.declaration import Operation
from cdp_proxy.errors import BrowserUnavailable
from cdp_proxy.json_codec import Json, to_json
from cdp_proxy.mcp.destination import Destination
from cdp_proxy.server.binding import Reply

_CONNECT_SECONDS = 10


class Client:
    def __init__(self, url: str, session: aiohttp.ClientSession) -> None:
        self._url, self._session = url, session

    async def send(self, operation: Operation, arguments: Json) -> Reply:
        """Cancelling it closes the connection, on which the daemon abandons the work."""
        given = operation.parse(arguments).model_dump(by_alias=True, exclude_unset=True)
        async with self._session.request(
            operation.method,
            self._url + operation.path,
            params={name: str(value) for name, value in given.items() if name in operation.option_names},
            data=_body(operation, given),
            allow_redirects=False,  # the key must not follow one
        ) as response:
            return Reply(response.status, response.content_type, await response.read())


def _body(operation: Operation, given: Json) -> bytes | None:
    if operation.body is None:
        return None
    if not isinstance(operation.body, str):
        return to_json({name: given[name] for name in operation.body if name in given})
    value = given.get(operation.body, "")
    return str(value).encode() if operation.body_is_text else to_json(value)


async def _at_most_once(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """aiohttp sends a GET again if it sees the connection drop, and /back or /clickXY is a GET."""
    try:
        response = await send(request)
        await response.read()
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
        raise BrowserUnavailable(
            f"Nothing was sent, as {request.url.origin()} cannot be reached: {error}",
            next="Call again; if it persists, tell the person.",
        ) from None
    except (aiohttp.ClientError, OSError):
        raise BrowserUnavailable(
            "The connection was lost before the reply. The call may or may not have run, and was not sent again.",
            next="Look at the page before repeating anything that has an effect.",
        ) from None
    return response


@contextlib.asynccontextmanager
async def connected(destination: Destination) -> AsyncIterator[Client]:
    """Connects at the first call. Proxy variables are ignored."""
    hooks = aiohttp.TraceConfig()
    if prepare := destination.prepare:
        hooks.on_connection_create_start.append(lambda *_: asyncio.to_thread(prepare))
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=destination.idle_seconds),
        headers=destination.headers,
        timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),  # the daemon bounds the rest
        cookie_jar=aiohttp.DummyCookieJar(),
        middlewares=[_at_most_once],
        trace_configs=[hooks],
    ) as session:
        yield Client(destination.url, session)

"""`/instances/{id}/api/…`: passes a request to the daemon untouched, and its reply back as it comes."""

import asyncio
import contextlib

from aiohttp import web

from cdp_proxy.dispatch.declaration import LONGEST_WAIT_MS, Params
from cdp_proxy.errors import ProxyError
from cdp_proxy.json_codec import to_json
from cdp_proxy.relay.protocol.errors import BadFrame
from cdp_proxy.relay.protocol.frames import Frame
from cdp_proxy.relay.server.machine import Exchange, Machine
from cdp_proxy.server.binding import Reply
from cdp_proxy.server.guard import is_from_dashboard
from cdp_proxy.server.responses import INERT, read_body, respond
from cdp_proxy.timeouts import SLOW_READER_TIMEOUT


def timeout_of(given: object) -> int:
    """The daemon judges the option; the relay only needs to know how long to wait."""
    with contextlib.suppress(ValueError):
        if 0 < (milliseconds := int(str(given))) <= LONGEST_WAIT_MS:
            return milliseconds
    return int(Params.model_fields["timeout"].default)


async def forward(machine: Machine, request: web.Request) -> web.StreamResponse:
    body, path = await read_body(request), request.match_info["path"]
    head = {"method": request.method, "path": path, "query": request.rel_url.raw_query_string}
    if body and request.charset:
        head["charset"] = request.charset[:100]
    if is_from_dashboard(request):
        head["from"] = "dashboard"
    with contextlib.closing(machine.ask(head, body, timeout_of(request.query.get("timeout")))) as exchange:
        status, content_type, frame = await exchange.start()
        if exchange.finished:
            return respond(Reply(status, content_type, frame.body))
        response = web.StreamResponse(status=status, headers={"Content-Type": content_type, **INERT})
        response.content_length = frame.head.get("length")
        await response.prepare(request)
        try:
            await _pass_on(exchange, frame, response)
        except (ProxyError, TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()  # so that half a body cannot pass for a whole one
        return response


async def _pass_on(exchange: Exchange, frame: Frame, response: web.StreamResponse) -> None:
    async def write(data: bytes) -> None:
        async with asyncio.timeout(max(exchange.timeout, SLOW_READER_TIMEOUT)):
            await response.write(data)

    await write(frame.body)
    size = len(frame.body)
    while not exchange.finished:
        try:
            frame = await exchange.next()
        except ProxyError as error:
            if response.content_length is not None or not frame.body.endswith(b"\n"):
                raise
            await write(to_json(error.as_json()) + b"\n")  # as the daemon ends a stream of lines that fails
            return
        await write(frame.body)
        size += len(frame.body)
    if response.content_length not in (None, size):
        raise BadFrame("A reply is not of the length it named.")

"""aiohttp's side of requests and replies, for the daemon and the relay alike."""

import asyncio
from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler

from cdp_proxy.dispatch.feed import Feed
from cdp_proxy.errors import BadRequest, ProxyError, TooLarge
from cdp_proxy.json_codec import to_json
from cdp_proxy.server.binding import JSON, MAX_BODY_BYTES, Reply, render_error

# Should a browser show a reply, it is not a page of our origin, and so cannot call the API.
INERT = {"Content-Security-Policy": "sandbox", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
_FEED_COALESCE = 0.02


def new_app(admit: Callable[[web.Request], None]) -> web.Application:
    """`admit` sees every request first, also one that matches no route."""

    @web.middleware
    async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            admit(request)
            return await handler(request)
        except ProxyError as error:
            return respond(render_error(error))

    return web.Application(middlewares=[errors_as_json], client_max_size=MAX_BODY_BYTES)


def add_route(app: web.Application, method: str, path: str, handler: Handler) -> web.AbstractRoute:
    async def leave_to_read_body(_: web.Request) -> None:
        """aiohttp would invite the upload before the caller, or its size, has been judged."""

    return app.router.add_route(method, path, handler, expect_handler=leave_to_read_body)


def respond(reply: Reply) -> web.Response:
    return web.Response(status=reply.status, body=reply.body, headers={"Content-Type": reply.content_type, **INERT})


def respond_json(value: object) -> web.Response:
    return respond(Reply(200, JSON, to_json(value)))


async def start_stream(request: web.BaseRequest, content_type: str) -> web.StreamResponse:
    stream = web.StreamResponse(headers={"Content-Type": content_type, **INERT})
    await stream.prepare(request)
    return stream


async def read_body(request: web.BaseRequest) -> bytes:
    try:
        if (request.content_length or 0) <= request.client_max_size:
            if request.headers.get("Expect", "").lower() == "100-continue" and request.transport:
                request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
            return await request.read() if request.body_exists else b""
    except web.RequestPayloadError:
        raise BadRequest("The body does not match its Content-Encoding or its length.") from None
    except web.HTTPRequestEntityTooLarge:
        pass
    raise TooLarge(f"The body is larger than {request.client_max_size >> 20} MiB.")


async def stream_feed(feed: Feed, request: web.BaseRequest) -> web.StreamResponse:
    since = request.headers.get("Last-Event-ID") or request.query.get("since", "0")
    if not (since.isascii() and since.isdigit() and len(since) < 19):
        raise BadRequest("since must be the seq of an event.")
    stream = await start_stream(request, "text/event-stream; charset=utf-8")
    await stream.write(b": connected\n\n")
    async for batch in feed.follow(int(since)):
        await stream.write(b"".join(b"id: %d\ndata: %b\n\n" % (event["seq"], to_json(event)) for event in batch))
        await asyncio.sleep(_FEED_COALESCE)
    return stream

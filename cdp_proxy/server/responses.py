"""aiohttp's side of requests and replies."""

from aiohttp import web

from cdp_proxy.connection.link import to_json
from cdp_proxy.errors import BadRequest, TooLarge
from cdp_proxy.server.binding import JSON, MAX_BODY_BYTES, Reply

# Should a browser show a reply, it is not a page of our origin, and so cannot call the API.
INERT = {
    "Content-Security-Policy": "sandbox",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def respond(reply: Reply) -> web.Response:
    return web.Response(
        status=reply.status, body=reply.body, headers={"Content-Type": reply.content_type, **INERT}
    )


def respond_json(value: object, status: int = 200) -> web.Response:
    return respond(Reply(status, JSON, to_json(value)))


async def start_stream(request: web.BaseRequest, content_type: str) -> web.StreamResponse:
    stream = web.StreamResponse(headers={"Content-Type": content_type, **INERT})
    await stream.prepare(request)
    return stream


async def read_body(request: web.BaseRequest, limit: int = MAX_BODY_BYTES) -> bytes:
    if not request.body_exists:
        return b""
    size, chunks = 0, []
    if (request.content_length or 0) <= limit:
        if request.headers.get("Expect", "").lower() == "100-continue" and request.transport:
            request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        try:
            while size <= limit and (chunk := await request.content.readany()):
                size += len(chunk)
                chunks.append(chunk)
        except web.RequestPayloadError:
            raise BadRequest("The body does not match its Content-Encoding or its length.") from None
        if size <= limit:
            return b"".join(chunks)
    raise TooLarge(f"The body is larger than {limit >> 20} MiB.")

"""Health, shutdown, the person's brake and the feed."""

import asyncio

from aiohttp import web

from cdp_proxy.connection.link import to_json
from cdp_proxy.errors import BadRequest, Busy, Conflict, Forbidden
from cdp_proxy.operations.feed import Feed
from cdp_proxy.operations.service import Service
from cdp_proxy.server.binding import decode, parse_json
from cdp_proxy.server.health import INSTANCE_ID, health
from cdp_proxy.server.responses import read_body, respond_json, start_stream
from cdp_proxy.server.routes import route

_FEED_COALESCE = 0.02
_SINCE = {"type": "integer", "minimum": 0, "description": "The `seq` of the last event seen."}
_SHUTDOWN_ORDER = {
    "type": "object",
    "required": ["instanceId"],
    "properties": {
        "instanceId": {"type": "string", "description": "From `/health`."},
        "force": {"type": "boolean", "default": False, "description": "Stop although it is in use."},
    },
}


@route("GET", "/health")
async def get_health(service: Service, request: web.BaseRequest) -> web.StreamResponse:
    """The daemon's identity and state. Never connects to the browser."""
    return respond_json(health(service))


@route("POST", "/shutdown", body=_SHUTDOWN_ORDER)
async def shutdown(service: Service, request: web.BaseRequest) -> web.StreamResponse:
    """Stops the daemon named by `{instanceId}`, if it is idle or `force` is true."""
    if "Origin" in request.headers:
        raise Forbidden("No web page may stop the daemon.")
    order = parse_json(decode(await read_body(request), request.charset))
    if not isinstance(order, dict) or not isinstance(order.get("force", False), bool):
        raise BadRequest('The body must be {"instanceId": "…"}, with "force": true or false if at all.')
    if order.get("instanceId") != INSTANCE_ID:
        raise Conflict("That is not this daemon's instanceId.", next="GET /health gives it.")
    state = health(service)
    work = {key: state[key] for key in ("activeRequests", "pendingCommands", "managedTabs") if state[key]}
    if state["connectionState"] in ("discovering", "connecting"):
        work["connectionState"] = state["connectionState"]
    if work and not order.get("force") and not service.stopping.is_set():
        described = ", ".join(f"{key} {value}" for key, value in work.items())
        raise Busy(f"The daemon is in use: {described}.", next="Wait, or force it.", **work)
    service.stopping.set()
    return respond_json({"status": "stopping", "instanceId": INSTANCE_ID}, 202)


@route("POST", "/pause")
async def pause(service: Service, request: web.BaseRequest) -> web.StreamResponse:
    """The person's brake: operations get `paused`, running batches and fetches at their next step."""
    service.set_paused(True)
    return respond_json({"paused": True})


@route("POST", "/resume")
async def resume(service: Service, request: web.BaseRequest) -> web.StreamResponse:
    """Lifts the pause."""
    service.set_paused(False)
    return respond_json({"paused": False})


@route("GET", "/events", query={"since": _SINCE})
async def events(service: Service, request: web.BaseRequest) -> web.StreamResponse:
    """Server-sent events: the last 300 after `since`, then new ones. Names, outcomes and durations; no bodies."""
    return await stream_feed(service.feed, request)


async def stream_feed(feed: Feed, request: web.BaseRequest) -> web.StreamResponse:
    since = request.headers.get("Last-Event-ID") or request.query.get("since", "0")
    if not (since.isascii() and since.isdigit() and len(since) < 19):
        raise BadRequest("since must be the seq of an event.")
    stream = await start_stream(request, "text/event-stream; charset=utf-8")
    await stream.write(b": connected\n\n")
    async for batch in feed.follow(int(since)):
        await stream.write(
            b"".join(b"id: %d\ndata: %b\n\n" % (event["seq"], to_json(event)) for event in batch)
        )
        await asyncio.sleep(_FEED_COALESCE)
    return stream

"""The dashboard's endpoints. They have no docstrings, as they are not part of the API."""

from aiohttp import web

from cdp_proxy.dispatch.redaction import redacted
from cdp_proxy.dispatch.results import Binary
from cdp_proxy.errors import ProxyError
from cdp_proxy.json_codec import Json
from cdp_proxy.server.binding import JSON, Reply
from cdp_proxy.server.dashboard.overview import overview, show_handoff, thumbnail
from cdp_proxy.server.dashboard.static_files import STATIC_PATHS, static_response
from cdp_proxy.server.responses import stream_feed
from cdp_proxy.server.routes import Request, endpoint


async def static_file(request: Request) -> web.StreamResponse:
    return static_response(request.http.path)


for _path in STATIC_PATHS:
    endpoint("GET", _path)(static_file)


@endpoint("GET", "/dashboard/state")
async def state(request: Request) -> Json:
    return dict(redacted(await overview(request.service, request.caller)))


@endpoint("GET", "/dashboard/thumbnail")
async def picture(request: Request) -> Binary | Reply:
    target = request.require("target")
    try:
        return await thumbnail(request.service, request.caller, target)
    except ProxyError:  # it closed, or the person took it, since the dashboard last looked
        return Reply(204, JSON, b"")


@endpoint("POST", "/dashboard/show")
async def show(request: Request) -> Json:
    return await show_handoff(request.service, request.caller, request.require("id"))


@endpoint("GET", "/dashboard/events")
async def events_with_audience(request: Request) -> web.StreamResponse:
    http, handoffs = request.http, request.service.handoffs
    handoffs.audience += 1
    try:
        return await stream_feed(request.service.feed, http)
    finally:
        handoffs.audience -= 1

"""The dashboard's routes. They have no docstrings, as they are not part of the API."""

from aiohttp import web

from cdp_proxy.errors import BadRequest, ProxyError
from cdp_proxy.operations.call import Caller
from cdp_proxy.operations.service import Service
from cdp_proxy.server.binding import render
from cdp_proxy.server.control import stream_feed
from cdp_proxy.server.overview import overview, show_handoff, thumbnail
from cdp_proxy.server.responses import INERT, respond, respond_json
from cdp_proxy.server.routes import route
from cdp_proxy.server.static_files import STATIC_PATHS, static_response

_PERSON = Caller(is_person=True)


async def static_file(service: Service, request: web.BaseRequest) -> web.StreamResponse:
    response = static_response(request.path)
    assert response is not None
    return response


for _path in STATIC_PATHS:
    route("GET", _path, public=True)(static_file)


@route("GET", "/dashboard/state")
async def state(service: Service, request: web.BaseRequest) -> web.StreamResponse:
    return respond_json(await overview(service, _PERSON))


@route("GET", "/dashboard/thumbnail")
async def picture(service: Service, request: web.BaseRequest) -> web.StreamResponse:
    target = _required(request, "target")
    try:
        return respond(render(await thumbnail(service, _PERSON, target)))
    except ProxyError:  # it closed, or the person took it, since the dashboard last looked
        return web.Response(status=204, headers=INERT)


@route("POST", "/dashboard/show")
async def show(service: Service, request: web.BaseRequest) -> web.StreamResponse:
    return respond_json(await show_handoff(service, _PERSON, _required(request, "id")))


@route("GET", "/dashboard/events")
async def events_with_audience(service: Service, request: web.BaseRequest) -> web.StreamResponse:
    service.handoffs.audience += 1
    try:
        return await stream_feed(service.feed, request)
    finally:
        service.handoffs.audience -= 1


def _required(request: web.BaseRequest, name: str) -> str:
    if value := request.query.get(name):
        return value
    raise BadRequest(f"{request.path}: {name} is required.")

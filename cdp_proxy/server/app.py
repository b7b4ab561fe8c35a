"""Answers one HTTP request: the guard, then its route."""

import importlib
from functools import partial

from aiohttp import web

from cdp_proxy.dispatch.call import Caller
from cdp_proxy.dispatch.service import Service
from cdp_proxy.errors import BadRequest, ProxyError
from cdp_proxy.json_codec import Json, to_json
from cdp_proxy.server.binding import JSON_LINES, render
from cdp_proxy.server.dashboard.static_files import STATIC_PATHS
from cdp_proxy.server.guard import Guard, is_from_dashboard
from cdp_proxy.server.responses import add_route, new_app, read_body, respond, start_stream
from cdp_proxy.server.routes import ROUTES, Request, Route, no_such_route

__all__ = ["ROUTES", "make_app"]  # the table is whole once these modules have added their endpoints
for _module in ("control", "dashboard.endpoints", "openapi"):
    importlib.import_module(f"cdp_proxy.server.{_module}")


def make_app(service: Service) -> web.Application:
    guard = Guard(service.settings.token)

    def admit(request: web.Request) -> None:
        guard.check(request, public=request.path in STATIC_PATHS)
        if request.match_info.http_exception:
            raise no_such_route(request.method, request.path)

    app = new_app(admit)
    for (method, path), route in ROUTES.items():
        add_route(app, method, path, partial(_answer, service, route))
    return app


async def _answer(service: Service, route: Route, http: web.Request) -> web.StreamResponse:
    if route.description and (unknown := http.query.keys() - {"timeout", *route.query}):
        valid = ", ".join(["timeout", *route.query])
        raise BadRequest(f"{route.path} has no option {min(unknown)[:100]!r}. Valid options: {valid}.")
    body = await read_body(http)
    stream: web.StreamResponse | None = None

    async def emit(line: Json) -> None:
        nonlocal stream
        if stream is None:
            stream = await start_stream(http, JSON_LINES)
        await stream.write(to_json(line) + b"\n")

    caller = Caller(is_person=is_from_dashboard(http), emit=emit)
    try:
        result = await route.handler(
            Request(service, caller, route.path, http.query, body, http.charset if body else None, http)
        )
    except ProxyError as error:
        if stream is None:
            raise
        await emit(error.as_json())
    if stream is not None:
        return stream
    return result if isinstance(result, web.StreamResponse) else respond(render(result))

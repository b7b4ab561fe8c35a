"""Answers one HTTP request: the guard, then a route of the daemon's own or an operation."""

import importlib

from aiohttp import web

from cdp_proxy.connection.link import Json, to_json
from cdp_proxy.errors import BadRequest, ProxyError
from cdp_proxy.operations.call import Caller
from cdp_proxy.operations.dispatcher import dispatch
from cdp_proxy.operations.service import Service
from cdp_proxy.server.binding import JSON_LINES, arguments_of, find_operation, render, render_error
from cdp_proxy.server.guard import Guard, is_from_dashboard
from cdp_proxy.server.responses import read_body, respond, start_stream
from cdp_proxy.server.routes import ROUTES

for _module in ("control", "dashboard", "openapi"):
    importlib.import_module(f"cdp_proxy.server.{_module}")

OWN_ENDPOINTS = [f"{each.method} {each.path}" for each in ROUTES.values() if each.description]


class App:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._guard = Guard(service.settings.token)

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        route = ROUTES.get(request.path)
        try:
            self._guard.check(request, public=route is not None and route.public)
            if route is None:
                return await self._run_operation(request)
            if request.method != route.method:
                raise BadRequest(f"{route.path} takes {route.method}, not {request.method}.")
            if route.description and (unknown := request.query.keys() - {"timeout", *(route.query or ())}):
                valid = ", ".join(["timeout", *(route.query or ())])
                raise BadRequest(
                    f"{route.path} has no option {min(unknown)[:100]!r}. Valid options: {valid}."
                )
            return await route.handler(self._service, request)
        except ProxyError as error:
            return respond(render_error(error))

    async def _run_operation(self, request: web.BaseRequest) -> web.StreamResponse:
        operation = find_operation(request.method, request.path, OWN_ENDPOINTS)
        body = await read_body(request)
        arguments = arguments_of(operation, request.query.items(), body, request.charset if body else None)
        stream: web.StreamResponse | None = None

        async def emit(line: Json) -> None:
            nonlocal stream
            if stream is None:
                stream = await start_stream(request, JSON_LINES)
            await stream.write(to_json(line) + b"\n")

        caller = Caller(is_person=is_from_dashboard(request), emit=emit)
        try:
            result = await dispatch(self._service, operation, arguments, caller)
        except ProxyError as error:
            if stream is None:
                raise
            await emit(error.as_json())
        return respond(render(result)) if stream is None else stream

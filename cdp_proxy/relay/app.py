"""Answers one HTTP request to the relay: a dashboard file, a daemon's carrier, or the admin."""

import re
from collections.abc import Mapping
from typing import TypeVar

from aiohttp import web

from cdp_proxy.errors import BadRequest, ProxyError, Unauthorized, UnknownEndpoint
from cdp_proxy.relay import admin, carriers
from cdp_proxy.relay.forwarding import forward
from cdp_proxy.relay.hub import Hub
from cdp_proxy.server.binding import render_error
from cdp_proxy.server.responses import respond
from cdp_proxy.server.static_files import static_response

Handler = TypeVar("Handler")

_CARRIERS = {
    ("GET", "/ws"): carriers.websocket,
    ("POST", "/events"): carriers.events,
    ("GET", "/inbox"): carriers.inbox,
}
_OF_A_MACHINE = re.compile(r"/instances/([^/]+)(/.*)", re.DOTALL)
_ENDPOINTS = [
    *(f"{method} {path}" for method, path in admin.RELAY_ROUTES),
    *(f"{method} /instances/{{id}}{path}" for method, path in admin.MACHINE_ROUTES),
    "GET or POST /instances/{id}/api/…",
]


class RelayApp:
    def __init__(self, hub: Hub, base: str) -> None:
        self._hub, self._base = hub, base

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            return await self._route(request)
        except ProxyError as error:
            return respond(render_error(error))

    async def _route(self, request: web.BaseRequest) -> web.StreamResponse:
        hub, admin_key = self._hub, request.headers.get("x-admin-key", "").strip()
        under_base = (request.path + "/").startswith(self._base + "/")
        path = request.path.removeprefix(self._base) or "/"
        if under_base and (carrier := _CARRIERS.get((request.method, path))):
            key = request.headers.get("Authorization", "").removeprefix("Bearer ")
            return await carrier(hub.admit(key, carriers.claimed(request, "name"), request.remote), request)
        # With the root as the base, `/` is the dashboard to a browser and the summary to the admin.
        wants_file = request.method in ("GET", "HEAD") and not (under_base and admin_key)
        if wants_file and (file := static_response(request.path, self._base)) is not None:
            return file
        if not hub.keys.is_admin(admin_key):
            raise Unauthorized("This needs the relay's admin key.", next="Send it in the header x-admin-key.")
        if not under_base:
            raise UnknownEndpoint(f"The relay's routes are under {self._base}.", endpoints=_ENDPOINTS)
        if not (named := _OF_A_MACHINE.fullmatch(path)):
            return await _find(admin.RELAY_ROUTES, request.method, path)(hub, request)
        machine, path = hub.machine(named[1]), named[2]
        if (request.method, path) == ("GET", "/api/events"):
            return await admin.follow(machine, request)
        if path.startswith("/api/"):
            return await forward(machine, request, path.removeprefix("/api"))
        return await _find(admin.MACHINE_ROUTES, request.method, path)(hub, machine, request)


def _find(routes: Mapping[tuple[str, str], Handler], method: str, path: str) -> Handler:
    if handler := routes.get((method, path)):
        return handler
    if methods := [each for each, known in routes if known == path]:
        raise BadRequest(f"{path} takes {' or '.join(methods)}, not {method}.")
    raise UnknownEndpoint(f"There is no endpoint {path[:200]}.", endpoints=_ENDPOINTS)

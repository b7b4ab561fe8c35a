"""The relay's routes: the dashboard's files, the daemons' transports, and the rest for the admin."""

from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import web

from cdp_proxy.errors import BadRequest, Unauthorized, UnknownEndpoint
from cdp_proxy.relay.server import admin, transports
from cdp_proxy.relay.server.forwarding import forward
from cdp_proxy.relay.server.hub import Hub
from cdp_proxy.relay.server.machine import Machine
from cdp_proxy.server.dashboard.static_files import STATIC_PATHS, static_response
from cdp_proxy.server.responses import add_route, new_app

MachineHandler = Callable[[Machine, web.Request], Awaitable[web.StreamResponse]]

_ENDPOINTS = [
    *(f"{method} {path}" for method, path in admin.RELAY_ROUTES),
    *(f"{method} /instances/{{id}}{path}" for method, path in admin.MACHINE_ROUTES),
    "GET or POST /instances/{id}/api/…",
]


def make_app(hub: Hub, base: str) -> web.Application:
    def require_admin(request: web.Request) -> None:
        if not hub.keys.is_admin(request.headers.get("x-admin-key", "").strip()):
            raise Unauthorized("This needs the relay's admin key.", next="Send it in the header x-admin-key.")

    def admit(request: web.Request) -> None:
        if request.match_info.route not in without_admin_key:
            require_admin(request)
        path, unmatched = request.path.removeprefix(base), request.match_info.http_exception
        if isinstance(unmatched, web.HTTPMethodNotAllowed):
            raise BadRequest(f"{path} takes {' or '.join(sorted(unmatched.allowed_methods))}, not {request.method}.")
        if unmatched and not f"{request.path}/".startswith(f"{base}/"):
            raise UnknownEndpoint(f"The relay's routes are under {base}.", endpoints=_ENDPOINTS)
        if unmatched:
            raise UnknownEndpoint(f"There is no endpoint {path[:200]}.", endpoints=_ENDPOINTS)

    async def dashboard_file(request: web.Request) -> web.StreamResponse:
        """With the root as the base, `/` is the dashboard to a browser and the summary to the admin."""
        if not base and request.path == "/" and request.headers.get("x-admin-key", "").strip():
            require_admin(request)
            return await admin.about(hub, request)
        return static_response(request.path, base)

    async def from_daemon(handler: MachineHandler, request: web.Request) -> web.StreamResponse:
        key = request.headers.get("Authorization", "").removeprefix("Bearer ")
        return await handler(hub.admit(key, transports.claimed(request, "name"), request.remote), request)

    async def to_machine(handler: MachineHandler, request: web.Request) -> web.StreamResponse:
        return await handler(hub.machine(request.match_info["id"]), request)

    app = new_app(admit)
    add, machine = partial(add_route, app), base + "/instances/{id}"
    without_admin_key = {
        *(add(method, path, dashboard_file) for path in STATIC_PATHS for method in ("GET", "HEAD")),
        *(add(method, base + path, partial(from_daemon, each)) for (method, path), each in transports.ROUTES.items()),
    }
    for (method, path), handler in admin.RELAY_ROUTES.items():
        for full_path in {base + path, base + path.rstrip("/")} - {"", "/"}:
            add(method, full_path, partial(handler, hub))
    for (method, path), machine_handler in admin.MACHINE_ROUTES.items():
        add(method, machine + path, partial(to_machine, partial(machine_handler, hub)))
    add("GET", machine + "/api/events", partial(to_machine, admin.follow))
    add("*", machine + "/api{path:/.*}", partial(to_machine, forward))
    return app

"""The one table of routes: the operations, and the endpoints that are about the daemon itself.

aiohttp's router is filled from it, and a request that came through the relay is looked up in it.
"""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from aiohttp import web

from cdp_proxy.dispatch.call import Caller
from cdp_proxy.dispatch.declaration import Operation
from cdp_proxy.dispatch.dispatcher import dispatch
from cdp_proxy.dispatch.results import Result
from cdp_proxy.dispatch.service import Service
from cdp_proxy.errors import BadRequest, Forbidden, ProxyError, UnknownEndpoint
from cdp_proxy.json_codec import Json
from cdp_proxy.operations.catalogue import OPERATIONS
from cdp_proxy.server.binding import Reply, arguments_of, curl_line


@dataclass
class Request:
    service: Service
    caller: Caller
    path: str
    query: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    charset: str | None = None
    _http: web.Request | None = None

    @property
    def http(self) -> web.Request:
        """Only a local request has one, so an endpoint that uses it is closed to the relay."""
        if self._http is None:
            raise Forbidden(f"{self.path} is not open to remote callers.")
        return self._http

    def require(self, option: str) -> str:
        if value := self.query.get(option):
            return value
        raise BadRequest(f"{self.path}: {option} is required.")


Handler = Callable[[Request], Awaitable[Result | Reply | web.StreamResponse]]


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    handler: Handler
    operation: Operation | None = None
    description: str = ""  # of an endpoint; empty for the dashboard's, which are not part of the API
    query: Json = field(default_factory=dict)  # for OpenAPI: the schema of each option
    body: Json | None = None  # and of the JSON body


async def _run(operation: Operation, request: Request) -> Result:
    arguments = arguments_of(operation, request.query.items(), request.body, request.charset)
    return await dispatch(request.service, operation, arguments, request.caller)


_OWN = {
    (each.method, each.path): Route(each.method, each.path, partial(_run, each), each) for each in OPERATIONS.values()
}
# A GET operation takes POST too, as `curl -X POST` is a common habit.
ROUTES = {("POST", path): route for (_, path), route in _OWN.items()} | _OWN


def endpoint(method: str, path: str, **schemas: Json) -> Callable[[Handler], Handler]:
    def declare(handler: Handler) -> Handler:
        description = " ".join((handler.__doc__ or "").split())
        ROUTES[method, path] = Route(method, path, handler, None, description, **schemas)
        return handler

    return declare


def no_such_route(method: str, path: str) -> ProxyError:
    if meant := ROUTES.get(("POST", path)) or ROUTES.get(("GET", path)):
        step = {"next": curl_line(meant.operation)} if meant.operation else {}
        return BadRequest(f"{path} takes {meant.method}, not {method}.", **step)
    listed = [*(each for each in ROUTES.values() if each.description), *_OWN.values()]
    endpoints = [f"{each.method} {each.path}" for each in listed]
    return UnknownEndpoint(f"There is no endpoint {path[:200]}.", endpoints=endpoints)

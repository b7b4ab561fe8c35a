"""How an endpoint that is about the daemon itself, and so is not an operation, is declared."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from aiohttp import web

from cdp_proxy.connection.link import Json
from cdp_proxy.operations.service import Service

Handler = Callable[[Service, web.BaseRequest], Awaitable[web.StreamResponse]]


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    description: str  # empty for the dashboard's own routes, which are not part of the API
    handler: Handler
    public: bool
    query: Json | None = None  # for OpenAPI: the schema of each option
    body: Json | None = None  # and of the JSON body


ROUTES: dict[str, Route] = {}


def route(method: str, path: str, public: bool = False, **schemas: Json) -> Callable[[Handler], Handler]:
    def declare(handler: Handler) -> Handler:
        description = " ".join((handler.__doc__ or "").split())
        ROUTES[path] = Route(method, path, description, handler, public, **schemas)
        return handler

    return declare

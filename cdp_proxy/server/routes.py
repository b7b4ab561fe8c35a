"""How an endpoint that is about the daemon itself, and so is not an operation, is declared."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from aiohttp import web

from cdp_proxy.operations.service import Service

Handler = Callable[[Service, web.BaseRequest], Awaitable[web.StreamResponse]]


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    description: str  # empty for the dashboard's own routes, which are not part of the API
    handler: Handler
    public: bool


ROUTES: dict[str, Route] = {}


def route(method: str, path: str, public: bool = False) -> Callable[[Handler], Handler]:
    def declare(handler: Handler) -> Handler:
        ROUTES[path] = Route(method, path, " ".join((handler.__doc__ or "").split()), handler, public)
        return handler

    return declare

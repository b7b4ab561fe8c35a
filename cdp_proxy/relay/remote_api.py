"""The daemon's API as a confined caller gets it. Operations take the same path as a local request's."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial

from yarl import URL

from cdp_proxy.connection.link import Json, to_json
from cdp_proxy.errors import BadRequest, Forbidden, ProxyError, Timeout
from cdp_proxy.operations.batch import as_json
from cdp_proxy.operations.call import Caller
from cdp_proxy.operations.catalogue import OPERATIONS
from cdp_proxy.operations.dispatcher import dispatch
from cdp_proxy.operations.results import Accepted, Result, Streamed
from cdp_proxy.operations.service import Service
from cdp_proxy.relay.answering import Emit
from cdp_proxy.relay.confinement import RemoteConfinement
from cdp_proxy.relay.frames import Frame
from cdp_proxy.relay.tab_guard import TabGuard
from cdp_proxy.server.app import OWN_ENDPOINTS
from cdp_proxy.server.binding import JSON, Reply, arguments_of, decode, find_operation, parse_json, render
from cdp_proxy.server.health import health
from cdp_proxy.server.openapi import document
from cdp_proxy.server.overview import overview, show_handoff, thumbnail
from cdp_proxy.server.routes import ROUTES

Options = Mapping[str, object]

_HEALTH_SHOWN = (
    *("status", "connected", "instanceId", "startedAt", "version", "runningRevision", "headless"),
    *("connectionState", "connectionAttempts", "maintenance", "paused"),
)
_DASHBOARD_CONTROLS = ("activate", "close", "selfcheck")  # they work during a pause set through the relay
_ROUTE_PATIENCE = 30.0
_EVENT_COALESCE = 0.02


class RemoteApi:
    def __init__(self, service: Service) -> None:
        self._service = service
        confinement = RemoteConfinement(service.settings.relay_allow)
        service.on_browser = partial(TabGuard, confinement.allowed)
        self._caller = Caller(confinement)
        self._passed_on = 0
        self._routes: dict[str, Callable[[Options], Awaitable[Result | Reply]]] = {
            "/health": self._health,
            "/pause": self._pause,
            "/resume": self._resume,
            "/openapi.json": self._openapi,
            "/dashboard/state": lambda _: overview(service, self._caller),
            "/dashboard/thumbnail": self._thumbnail,
            "/dashboard/show": lambda options: show_handoff(service, self._caller, _required(options, "id")),
        }

    async def answer(self, request: Frame, emit: Emit) -> Reply | None:
        if "operation" in request.head:
            return await self._call_by_name(request.field("operation", str), request.body)
        method, path = request.field("method", str), request.field("path", str)
        query = URL.build(query_string=request.field("query", str), encoded=True).query
        if route := ROUTES.get(path):
            if path in self._routes and method != route.method:
                raise BadRequest(f"{path} takes {route.method}, not {method}.")
            return await self._route(path, query)
        operation = find_operation(method, path, OWN_ENDPOINTS)
        arguments = arguments_of(operation, query.items(), request.body, request.head.get("charset"))
        is_control = request.head.get("from") == "dashboard" and operation.name in _DASHBOARD_CONTROLS
        is_person = is_control and "local" not in self._service.paused_by
        caller = replace(self._caller, is_person=is_person, emit=emit)
        result = await dispatch(self._service, operation, arguments, caller)
        return None if isinstance(result, Streamed) else render(result)

    async def events(self) -> AsyncIterator[Json]:
        """What remote callers did, and the state of the connection and the pause. Each event comes once."""
        async for batch in self._service.feed.follow(self._passed_on):
            self._passed_on = batch[-1]["seq"]
            for event in batch:
                if event.get("remote") or event["type"] in ("connection", "pause"):
                    yield {name: value for name, value in event.items() if name != "seq"}
            await asyncio.sleep(_EVENT_COALESCE)

    def set_audience(self, present: bool) -> None:
        self._service.handoffs.remote_audience = present

    async def _call_by_name(self, name: str, body: bytes) -> Reply:
        """For `POST /request`, whose result is JSON whatever the operation returns."""
        params = parse_json(decode(body, None))
        if not isinstance(params, dict):
            raise BadRequest("params must be a JSON object.")
        if name in OPERATIONS:
            result = await dispatch(self._service, OPERATIONS[name], params, self._caller)
            return Reply(202 if isinstance(result, Accepted) else 200, JSON, to_json(as_json(result)))
        if name in ("health", "pause", "resume", "shutdown"):
            return await self._route(f"/{name}", params)
        raise BadRequest(
            f"There is no method {name!r}. Valid: health, pause, resume, {', '.join(OPERATIONS)}."
        )

    async def _route(self, path: str, options: Options) -> Reply:
        if path not in self._routes:
            raise Forbidden(f"{path} is not open to remote callers.")
        try:
            async with asyncio.timeout(_ROUTE_PATIENCE):
                result = await self._routes[path](options)
        except TimeoutError:
            raise Timeout("The browser does not answer.") from None
        return result if isinstance(result, Reply) else render(result)

    async def _health(self, _: Options) -> Json:
        """Without the pid, ports, paths and what local agents are doing."""
        state, records = health(self._service), self._service.records.values()
        browser = state["browser"] and {key: value for key, value in state["browser"].items() if key != "id"}
        tabs = sum(map(self._caller.may_see, records))
        return {key: state[key] for key in _HEALTH_SHOWN} | {"browser": browser, "managedTabs": tabs}

    async def _pause(self, _: Options) -> Json:
        self._service.set_paused(True, by="remote")
        return {"paused": True}

    async def _resume(self, _: Options) -> Json:
        if "local" in self._service.paused_by:
            raise Forbidden("The person paused agents on that machine, and only they can resume.")
        self._service.set_paused(False, by="remote")
        return {"paused": False}

    async def _openapi(self, _: Options) -> Json:
        return document()

    async def _thumbnail(self, options: Options) -> Result | Reply:
        target = _required(options, "target")
        try:
            return await thumbnail(self._service, self._caller, target)
        except ProxyError:  # as on the daemon's own dashboard
            return Reply(204, JSON, b"")


def _required(options: Options, name: str) -> str:
    if value := options.get(name):
        return str(value)
    raise BadRequest(f"{name} is required.")

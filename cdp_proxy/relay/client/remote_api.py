"""The daemon's API as a confined caller gets it. Operations take the same path as a local request's."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial

from aiohttp import web
from yarl import URL

from cdp_proxy.dispatch.call import Caller
from cdp_proxy.dispatch.dispatcher import dispatch
from cdp_proxy.dispatch.results import Accepted, Streamed
from cdp_proxy.dispatch.service import Service
from cdp_proxy.errors import BadRequest, Timeout
from cdp_proxy.json_codec import Json, to_json
from cdp_proxy.operations.batch import as_json
from cdp_proxy.operations.catalogue import OPERATIONS
from cdp_proxy.relay.client.confinement import RemoteConfinement
from cdp_proxy.relay.client.responder import Emit
from cdp_proxy.relay.client.tab_guard import TabGuard
from cdp_proxy.relay.protocol.frames import Frame
from cdp_proxy.server.app import ROUTES
from cdp_proxy.server.binding import JSON, Reply, decode, parse_json, render
from cdp_proxy.server.routes import Request, Route, no_such_route
from cdp_proxy.timeouts import RELAY_ENDPOINT_TIMEOUT

_DASHBOARD_CONTROLS = ("/activate", "/close", "/selfcheck")  # they work during a pause set through the relay
_EVENT_COALESCE = 0.02


class RemoteApi:
    def __init__(self, service: Service) -> None:
        self._service = service
        confinement = RemoteConfinement(service.settings.relay_allow)
        service.on_browser = partial(TabGuard, confinement.allowed)
        self._caller = Caller(confinement)
        self._passed_on = 0

    async def answer(self, request: Frame, emit: Emit) -> Reply | None:
        if "operation" in request.head:
            return await self._call_by_name(request.field("operation", str), request.body)
        method, path = request.field("method", str), request.field("path", str)
        query = URL.build(query_string=request.field("query", str), encoded=True).query
        if (route := ROUTES.get((method, path))) is None:
            raise no_such_route(method, path)
        is_control = request.head.get("from") == "dashboard" and path in _DASHBOARD_CONTROLS
        is_person = is_control and "local" not in self._service.pause.by
        caller = replace(self._caller, is_person=is_person, emit=emit)
        return await _run(route, Request(self._service, caller, path, query, request.body, request.head.get("charset")))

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

    async def _call_by_name(self, name: str, body: bytes) -> Reply | None:
        """For `POST /request`, whose result is JSON whatever the operation returns."""
        params = parse_json(decode(body, None))
        if not isinstance(params, dict):
            raise BadRequest("params must be a JSON object.")
        if name in OPERATIONS:
            result = await dispatch(self._service, OPERATIONS[name], params, self._caller)
            return Reply(202 if isinstance(result, Accepted) else 200, JSON, to_json(as_json(result)))
        if name in ("health", "pause", "resume", "shutdown"):
            route = ROUTES["GET" if name == "health" else "POST", f"/{name}"]
            return await _run(route, Request(self._service, self._caller, route.path))
        raise BadRequest(f"There is no method {name!r}. Valid: health, pause, resume, {', '.join(OPERATIONS)}.")


async def _run(route: Route, request: Request) -> Reply | None:
    try:
        async with asyncio.timeout(None if route.operation else RELAY_ENDPOINT_TIMEOUT):
            result = await route.handler(request)
    except TimeoutError:
        raise Timeout("The browser does not answer.") from None
    assert not isinstance(result, web.StreamResponse)  # making one needs `request.http`
    return None if isinstance(result, Streamed) else render(result)

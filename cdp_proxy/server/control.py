"""Health, shutdown, pausing and the feed."""

from aiohttp import web

from cdp_proxy.dispatch.results import Accepted
from cdp_proxy.errors import BadRequest, Busy, Conflict, Forbidden
from cdp_proxy.json_codec import Json
from cdp_proxy.server.binding import decode, parse_json
from cdp_proxy.server.health import INSTANCE_ID, health
from cdp_proxy.server.responses import stream_feed
from cdp_proxy.server.routes import Request, endpoint

_REMOTE_HEALTH = (  # not the pid, ports, paths or what local agents are doing
    *("status", "connected", "instanceId", "startedAt", "version", "runningRevision", "headless"),
    *("connectionState", "connectionAttempts", "maintenance", "paused"),
)
_SINCE = {"type": "integer", "minimum": 0, "description": "The `seq` of the last event seen."}
_SHUTDOWN_ORDER = {
    "type": "object",
    "required": ["instanceId"],
    "properties": {
        "instanceId": {"type": "string", "description": "From `/health`."},
        "force": {"type": "boolean", "default": False, "description": "Stop although it is in use."},
    },
}


@endpoint("GET", "/health")
async def get_health(request: Request) -> Json:
    """The daemon's identity and state. Never connects to the browser."""
    state, caller = health(request.service), request.caller
    if caller.confinement is None:
        return state
    browser = state["browser"] and {key: value for key, value in state["browser"].items() if key != "id"}
    tabs = sum(map(caller.may_see, request.service.records.values()))
    return {key: state[key] for key in _REMOTE_HEALTH} | {"browser": browser, "managedTabs": tabs}


@endpoint("POST", "/shutdown", body=_SHUTDOWN_ORDER)
async def shutdown(request: Request) -> Accepted:
    """Stops the daemon named by `{instanceId}`, if it is idle or `force` is true."""
    service = request.service
    if "Origin" in request.http.headers:
        raise Forbidden("No web page may stop the daemon.")
    order = parse_json(decode(request.body, request.charset))
    if not isinstance(order, dict) or not isinstance(order.get("force", False), bool):
        raise BadRequest('The body must be {"instanceId": "…"}, with "force": true or false if at all.')
    if order.get("instanceId") != INSTANCE_ID:
        raise Conflict("That is not this daemon's instanceId.", next="GET /health gives it.")
    state = health(service)
    work = {key: state[key] for key in ("activeRequests", "pendingCommands", "managedTabs") if state[key]}
    if state["connectionState"] in ("discovering", "connecting"):
        work["connectionState"] = state["connectionState"]
    if work and not order.get("force") and not service.stopping.is_set():
        described = ", ".join(f"{key} {value}" for key, value in work.items())
        raise Busy(f"The daemon is in use: {described}.", next="Wait, or force it.", **work)
    service.stopping.set()
    return Accepted({"status": "stopping", "instanceId": INSTANCE_ID})


@endpoint("POST", "/pause")
async def pause(request: Request) -> Json:
    """Pauses all agents: running operations are stopped, and they and new ones get `paused`. It outlasts a restart."""
    request.service.set_paused(True, by="remote" if request.caller.confinement else "local")
    return {"paused": True}


@endpoint("POST", "/resume")
async def resume(request: Request) -> Json:
    """Lifts the pause."""
    request.service.set_paused(False, by="remote" if request.caller.confinement else "local")
    return {"paused": False}


@endpoint("GET", "/events", query={"since": _SINCE})
async def events(request: Request) -> web.StreamResponse:
    """Server-sent events: the last 300 after `since`, then new ones. Names, outcomes and durations; no bodies."""
    return await stream_feed(request.service.feed, request.http)

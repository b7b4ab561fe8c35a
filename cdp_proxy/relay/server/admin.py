"""The routes for the holder of the admin key."""

import asyncio
from collections.abc import Awaitable, Callable

from aiohttp import web

import cdp_proxy
from cdp_proxy.errors import BadRequest
from cdp_proxy.relay.protocol.credentials import KEY_SHAPE, digest_of, fingerprint_of
from cdp_proxy.relay.protocol.frames import PROTOCOL
from cdp_proxy.relay.server import inputs
from cdp_proxy.relay.server.hub import Hub
from cdp_proxy.relay.server.machine import TOPICS, Machine
from cdp_proxy.server.binding import JSON, Reply
from cdp_proxy.server.responses import respond, respond_json, stream_feed

Request = web.BaseRequest
Response = web.StreamResponse


async def about(hub: Hub, request: Request) -> Response:
    counts = {"instances": len(hub.online), "keys": len(hub.keys.paired), "pending": len(hub.pending.listed())}
    return respond_json({"name": "cdp-proxy relay", "version": cdp_proxy.__version__, "protocol": PROTOCOL} | counts)


async def list_keys(hub: Hub, request: Request) -> Response:
    online = {machine.id for machine in hub.online}
    keys = [
        {
            "fingerprint": name,
            "instanceId": name,
            "label": hub.label(name),
            "addedAt": key.addedAt,
            "online": name in online,
        }
        for name, key in hub.keys.paired.items()
    ]
    return respond_json({"keys": keys})


async def add_key(hub: Hub, request: Request) -> Response:
    given = await inputs.from_body(inputs.NewKey, request)
    if not KEY_SHAPE.fullmatch(given.key):
        raise BadRequest(
            "A key is 16 to 200 ASCII characters with no space.", next="`cdp-proxy relay-key` prints a machine's."
        )
    return _paired(hub, digest_of(given.key), given.label)


async def remove_key(hub: Hub, request: Request) -> Response:
    given = await inputs.from_body(inputs.NamedKey, request)
    if bool(given.key) == bool(given.fingerprint):
        raise BadRequest("The body takes either key or fingerprint.")
    fingerprint = given.fingerprint.lower() or fingerprint_of(digest_of(given.key))
    hub.revoke(fingerprint)
    return respond_json({"ok": True, "fingerprint": fingerprint})


async def list_pending(hub: Hub, request: Request) -> Response:
    return respond_json({"pending": hub.pending.listed()})


async def allow(hub: Hub, request: Request) -> Response:
    given = await inputs.from_body(inputs.Allowance, request)
    digest, entry = hub.pending.find(given.fingerprint.lower())
    return _paired(hub, digest, given.label or entry["name"])


def _paired(hub: Hub, digest: str, label: str) -> Response:
    name = hub.pair(digest, label)
    return respond_json({"ok": True, "fingerprint": name, "instanceId": name, "label": hub.label(name)})


async def list_instances(hub: Hub, request: Request) -> Response:
    instances = [
        {"instanceId": each.id, "label": hub.label(each.id), **each.facts, "events": each.feed.last_seq}
        for each in hub.online
    ]
    return respond_json({"instances": instances})


async def clear(hub: Hub, request: Request) -> Response:
    hub.clear("the relay was cleared")
    return respond_json({"ok": True})


async def relay_feed(hub: Hub, request: Request) -> Response:
    with hub.watched():
        return await stream_feed(hub.feed, request)


async def events(hub: Hub, machine: Machine, request: Request) -> Response:
    query = inputs.from_query(inputs.EventsQuery, request)
    if "text/event-stream" in request.headers.get("Accept", ""):
        return await follow(machine, request)
    found = machine.feed.since(query.since)
    return respond_json({"events": found[: query.limit] if "since" in request.query else found[-query.limit :]})


async def follow(machine: Machine, request: Request) -> Response:
    task = asyncio.current_task()
    assert task
    machine.followers.add(task)
    try:
        return await stream_feed(machine.feed, request)
    finally:
        machine.followers.discard(task)


async def queue_request(hub: Hub, machine: Machine, request: Request) -> Response:
    order = await inputs.from_body(inputs.Order, request)
    request_id = hub.queued.begin(machine, order.method, order.params)
    return respond_json({"queued": True, "id": request_id, "method": order.method})


async def response(hub: Hub, machine: Machine, request: Request) -> Response:
    query = inputs.from_query(inputs.ResponseQuery, request)
    return respond(Reply(200, JSON, await hub.queued.response(machine, query.id, query.waitMs)))


async def subscribe(hub: Hub, machine: Machine, request: Request) -> Response:
    topics = (await inputs.from_body(inputs.Subscription, request)).topics
    if unknown := set(topics or ()) - set(TOPICS):
        raise BadRequest(f"There is no topic {min(unknown)[:100]!r}. Valid topics: {', '.join(TOPICS)}.")
    machine.topics = tuple(each for each in TOPICS if topics is None or each in topics)
    return respond_json({"ok": True, "topics": machine.topics})


async def forget(hub: Hub, machine: Machine, request: Request) -> Response:
    hub.forget(machine.id, "the relay was told to forget the machine")
    return respond_json({"ok": True})


RELAY_ROUTES: dict[tuple[str, str], Callable[[Hub, Request], Awaitable[Response]]] = {
    ("GET", "/"): about,
    ("GET", "/keys"): list_keys,
    ("POST", "/keys"): add_key,
    ("POST", "/keys/remove"): remove_key,
    ("GET", "/pending"): list_pending,
    ("POST", "/pending/allow"): allow,
    ("GET", "/instances"): list_instances,
    ("GET", "/feed"): relay_feed,
    ("POST", "/admin/clear"): clear,
}
MACHINE_ROUTES: dict[tuple[str, str], Callable[[Hub, Machine, Request], Awaitable[Response]]] = {
    ("GET", "/events"): events,
    ("POST", "/request"): queue_request,
    ("GET", "/response"): response,
    ("POST", "/subscribe"): subscribe,
    ("POST", "/forget"): forget,
}

"""The relay's end of the two transports: `/ws`, and long poll by `/events` and `/inbox`."""

import asyncio

from aiohttp import web

from cdp_proxy.errors import BadRequest, TooLarge
from cdp_proxy.relay.protocol.errors import LinkLost
from cdp_proxy.relay.protocol.frames import MAX_PACKET, PACKET_TYPE, PROTOCOL
from cdp_proxy.relay.protocol.link import HEARTBEAT, Link
from cdp_proxy.relay.server.machine import Machine
from cdp_proxy.server.binding import Reply
from cdp_proxy.server.responses import read_body, respond, respond_json


def claimed(request: web.BaseRequest, name: str) -> str:
    """What a daemon says of itself, made fit to show."""
    return "".join(filter(str.isprintable, request.query.get(name, "")[:100]))


async def websocket(machine: Machine, request: web.BaseRequest) -> web.StreamResponse:
    socket = web.WebSocketResponse(compress=False, max_msg_size=MAX_PACKET + 1)
    if not socket.can_prepare(request):
        raise BadRequest("/ws takes a WebSocket upgrade.", next="Long poll works without one.")
    link = _connect(machine, request, "ws")
    try:
        await socket.prepare(request)
        await link.run_on_websocket(socket)
    finally:
        link.close("the connection closed")
        if request.transport:
            request.transport.abort()  # a closing handshake would wait for a peer that may be dead
    return socket


async def events(machine: Machine, request: web.BaseRequest) -> web.StreamResponse:
    if "link" not in request.query:
        _connect(machine, request, "http")
        return respond_json({"link": machine.link_id})
    link = _link_in_step(machine, request, "events")
    try:
        async with asyncio.timeout(4 * HEARTBEAT):
            packet = await read_body(request.clone(client_max_size=MAX_PACKET))
    except TooLarge:
        link.close("a packet was too large")
        raise TooLarge(f"A packet may hold {MAX_PACKET} bytes.") from None
    except BaseException:
        link.close("a packet was cut short")
        raise
    link.receive(packet)
    return web.Response(status=204)


async def inbox(machine: Machine, request: web.BaseRequest) -> web.StreamResponse:
    link = _link_in_step(machine, request, "inbox")
    try:
        return respond(Reply(200, PACKET_TYPE, await link.take()))
    except asyncio.CancelledError:
        link.close("the connection closed")
        raise


def _connect(machine: Machine, request: web.BaseRequest, transport: str) -> Link:
    if request.query.get("protocol") != PROTOCOL:
        raise BadRequest(f"This relay speaks protocol={PROTOCOL}.", next="Run one version on both ends.")
    facts = {name: claimed(request, name) for name in ("name", "version")}
    return machine.connect(claimed(request, "run"), facts | {"transport": transport, "address": request.remote})


def _link_in_step(machine: Machine, request: web.BaseRequest, direction: str) -> Link:
    """A client or a proxy may repeat an HTTP request. The numbers show it, and a lost packet too."""
    link = machine.link
    if link is None or request.query.get("link") != machine.link_id:
        raise LinkLost("That link has ended.", next="POST /events with no link opens another.")
    if request.query.get("seq") != str(machine.packets[direction]):
        link.close("a packet was lost or repeated")
        link.require_open()
    machine.packets[direction] += 1
    return link


ROUTES = {("GET", "/ws"): websocket, ("POST", "/events"): events, ("GET", "/inbox"): inbox}

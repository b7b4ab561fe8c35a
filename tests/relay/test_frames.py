"""The frame format and the bounds, with machines that the tests play themselves."""

import asyncio
import http.client
import random
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from cdp_proxy.relay.client.responder import Responder
from cdp_proxy.relay.protocol.errors import BadFrame
from cdp_proxy.relay.protocol.frames import MAX_BODY, MAX_PACKET, decode, encode
from cdp_proxy.relay.protocol.link import MAX_REQUESTS, WINDOW
from tests.support.daemon import Client
from tests.support.relay import Relay, SimulatedApi, simulated_machines
from tests.support.waiting import TIMEOUT, eventually

PING = encode({"type": "ping"})


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    with Relay(tmp_path_factory.mktemp("relay")) as relay:
        yield relay


class Poller(Client):
    """A machine on the long-poll carrier that does only what it is told."""

    def __init__(self, relay):
        self.key = random.randbytes(16).hex()
        super().__init__(relay.port, relay.prefix, {"Authorization": f"Bearer {self.key}"})
        self.id = relay.pair(self.key)
        self.path = f"/instances/{self.id}"
        self.link = self.ok("/events", "", protocol=1)["link"]

    def send(self, packet, seq=0):
        return self.request("/events", packet, link=self.link, seq=seq)

    def poll(self, seq=0):
        return self.request("/inbox", link=self.link, seq=seq)


def queue(relay, machine):
    queued = relay.ok(f"{machine.path}/request", {"method": "targets"})
    return lambda wait=5000: relay.ok(f"{machine.path}/response", id=queued["id"], waitMs=wait)


def reply(body=b"[]", **head):
    return encode({"type": "reply", "id": 1, "status": 200, "contentType": "text/plain", "end": True} | head, body)


def test_frames_come_back_as_they_went_and_damage_is_named():
    chance = random.Random(7)
    for _ in range(300):
        frames = [({"type": "中\ud83d", "id": each}, chance.randbytes(chance.randrange(40))) for each in range(3)]
        packet = b"".join(encode(*frame) for frame in frames)
        assert list(decode(packet)) == frames
        with pytest.raises(BadFrame):
            list(decode(packet[: -chance.randint(1, 20)]))


@pytest.mark.parametrize(
    "packet",
    [
        b"\0",
        struct.pack("!II", 2, 0) + b"[]",
        struct.pack("!II", 50000, 0) + b"[" * 50000,
        encode({"type": "data", "id": 1}, bytes(MAX_BODY + 1)),
        encode({"type": "data", "id": [1]}),
        encode({"type": "data", "id": 1}) * (WINDOW + 1),
        encode({"type": "event", "event": {"type": "pause", "text": "x" * 3000}}),
        encode({"type": "event", "event": {"type": ["pause"]}}),
    ],
    ids=range(8),
)
def test_a_bad_frame_is_refused_and_ends_the_link(relay, packet):
    machine = Poller(relay)
    result = queue(relay, machine)
    refused = machine.send(packet)
    assert (refused.status, refused.json["code"]) == (400, "bad_frame")
    assert machine.id not in relay.instances()
    assert result()["ok"] is False


def test_a_packet_past_the_bound_is_refused_on_both_carriers(relay):
    machine = Poller(relay)
    too_large = PING * (MAX_PACKET // len(PING) + 1)
    assert (
        machine.request(
            "/events", method="POST", headers={"Content-Length": len(too_large)}, link=machine.link, seq=0
        ).status
        == 413
    )
    url = relay.url.replace("http", "ws") + "/ws?protocol=1"
    with (
        connect(url, additional_headers=machine.headers, proxy=None) as socket,
        pytest.raises(ConnectionClosed) as closed,
    ):
        socket.send(too_large)
        while True:
            socket.recv(TIMEOUT)
    assert closed.value.rcvd is None or closed.value.rcvd.code == 1009


@pytest.mark.parametrize("head", [{"status": "200"}, {"status": 101}, {"contentType": "a\r\nb: c"}, {"length": -1}])
def test_a_malformed_reply_is_not_passed_on(relay, head):
    machine = Poller(relay)
    result = queue(relay, machine)
    machine.send(reply(**head))
    assert result()["error"]["code"] == "outcome_unknown"


def test_a_key_speaks_only_for_its_own_machine(relay):
    machine, other = Poller(relay), Poller(relay)
    result = queue(relay, machine)
    assert other.send(reply(b'"forged"') + encode({"type": "event", "event": {"type": "pause"}})).status == 204
    other.link = machine.link
    assert other.poll().status == other.send(reply(b'"forged"')).status == 410
    assert result(0)["done"] is False
    assert relay.ok(f"{machine.path}/events") == {"events": []}
    machine.send(reply(b'"true"'))
    assert result()["result"] == "true"
    relay.fails("unknown_request", f"{other.path}/response", id=result()["id"])


def test_a_repeated_poll_gets_no_request_a_second_time(relay):
    machine = Poller(relay)
    sent = queue(relay, machine)
    assert [each.head.get("operation") for each in decode(machine.poll().body)][-1] == "targets"
    unsent = queue(relay, machine)
    assert machine.poll().status == 410
    assert (sent()["error"]["code"], unsent()["error"]["code"]) == ("outcome_unknown", "machine_offline")


async def test_the_daemon_refuses_a_request_that_comes_twice():
    answerer = Responder(SimulatedApi())
    request = encode({"type": "request", "id": 1, "end": True}, b"once")
    answerer.link.receive(request)
    assert [each.body for each in decode(await answerer.link.take())] == [b"once"]
    with pytest.raises(BadFrame):
        answerer.link.receive(request)
    answerer.close()


@pytest.mark.parametrize("link_ends", [True, False])
def test_a_reply_that_is_cut_short_does_not_pass_for_whole(relay, link_ends):
    machine = Poller(relay)
    machine.poll()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(relay.api(machine.id).request, "/screenshot")
        machine.poll(1)
        machine.send(reply(b"half", end=False, length=8))
        machine.send(b"damage" if link_ends else encode({"type": "data", "id": 1, "end": True}), 1)
        assert isinstance(call.exception(TIMEOUT), http.client.IncompleteRead | ConnectionError)


def test_forgetting_a_machine_keeps_its_key(relay):
    machine = Poller(relay)
    machine.send(encode({"type": "event", "event": {"type": "pause"}}))
    assert len(relay.ok(f"{machine.path}/events")["events"]) == 1
    relay.ok(f"{machine.path}/forget", "")
    assert machine.poll().status == 410
    assert relay.ok(f"{machine.path}/events") == {"events": []}
    assert machine.ok("/events", "", protocol=1)["link"] != machine.link


@pytest.mark.parametrize("transport", ["ws", "http"])
async def test_a_stuck_machine_is_refused_more_and_delays_no_other(relay, transport):
    def check(ids):
        stuck = Poller(relay)
        results = [queue(relay, stuck) for _ in range(MAX_REQUESTS)]
        assert "did not run" in relay.api(stuck.id).fails("busy", "/targets")["next"]
        for each in ids:
            assert relay.api(each).ok("/eval", each) == each.encode()
        assert results[0](0)["done"] is False

    async with simulated_machines(relay, 20, transport) as ids:
        await asyncio.to_thread(check, ids)


@pytest.mark.parametrize("transport", ["ws", "http"])
async def test_a_caller_who_does_not_read_delays_no_other(relay, transport):
    def check(api):
        large = random.Random(3).randbytes(30_000_000)
        connection = http.client.HTTPConnection("127.0.0.1", relay.port, timeout=TIMEOUT)
        connection.request("POST", api.prefix + "/eval", large, api.headers)
        unread = connection.getresponse()
        for size in (0, 1, MAX_BODY, MAX_BODY + 1, WINDOW * MAX_BODY, 3_000_000):
            assert api.ok("/eval", large[:size]) == large[:size]
        assert unread.read() == large
        connection.close()

    async with simulated_machines(relay, 1, transport) as (instance_id,):
        await asyncio.to_thread(check, relay.api(instance_id))


async def test_a_machines_ring_keeps_the_last_300_events(relay):
    async with simulated_machines(relay, 1, make_api=lambda: SimulatedApi(events=400)) as (instance_id,):
        await asyncio.to_thread(eventually, lambda: relay.instances()[instance_id]["events"] == 400)
    events = relay.ok(f"/instances/{instance_id}/events")["events"]
    assert [each["seq"] for each in events] == list(range(101, 401))

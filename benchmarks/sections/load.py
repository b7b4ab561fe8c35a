"""Evaluations a second from 16 kept-alive clients, beside a bare aiohttp and websockets pass-through to the
same tabs. The clients are one thread, which shares the cores with the server and the browser."""

import selectors
import statistics
import time

from benchmarks.clients import KeptAlive
from benchmarks.pages import workbench
from benchmarks.processes import companion
from benchmarks.report import Goal, Report
from benchmarks.rig import Rig
from benchmarks.timing import require
from tests.support.daemon import Client

_CLIENTS = 16


def run(rig: Rig, report: Report) -> None:
    url = workbench(rig)
    tabs = [rig.daemon.open(url).id for _ in range(_CLIENTS)]
    bare = Client(int(rig.enter_context(companion("passthrough", rig.browser.ws_url, *tabs)).stdout.readline()))
    pools = [[rig.kept_alive(server) for _ in range(_CLIENTS)] for server in (rig.daemon, bare)]
    for name, targets in {"one tab": tabs[:1] * _CLIENTS, "a tab each": tabs}.items():
        rounds = [[_rate(pool, targets) for pool in pools] for _ in range(2 if rig.quick else 4)]
        ours, floor = map(statistics.median, zip(*rounds[1:], strict=True))
        report.target(f"16 clients, {name}", ours, "a second", Goal(least=4000, or_share=0.8), "pass-through", floor)


def _rate(clients: list[KeptAlive], targets: list[str], seconds: float = 0.8) -> float:
    answered, started = 0, time.perf_counter()
    with selectors.DefaultSelector() as waiting:
        for number, (client, target) in enumerate(zip(clients, targets, strict=True)):
            message = client.message("/eval", f"{number} * 7", target=target)
            waiting.register(client.socket, selectors.EVENT_READ, (client, message, b"%d}" % (number * 7)))
            client.socket.sendall(message)
        while waiting.get_map():
            require(ready := waiting.select(30), "no answer")
            for key, _ in ready:
                client, message, ending = key.data
                reply = client.receive()
                require(reply.status == 200 and reply.body.replace(b" ", b"") == b'{"value":' + ending, reply.body)
                answered += 1
                if time.perf_counter() - started < seconds:
                    client.socket.sendall(message)
                else:
                    waiting.unregister(client.socket)
    return answered / (time.perf_counter() - started)

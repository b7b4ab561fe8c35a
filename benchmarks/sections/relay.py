"""What the relay adds to `/eval` on a kept-alive connection, and its memory with 500 simulated machines. Each
of those runs the daemon's own dialer, sends a full ring of 300 events and answers a request."""

import asyncio

from benchmarks.pages import workbench
from benchmarks.processes import resident_mb
from benchmarks.report import Goal, Report
from benchmarks.rig import Rig
from benchmarks.timing import race, require, small_eval
from tests.support.daemon import Tab
from tests.support.relay import Relay, SimulatedApi, simulated_machines
from tests.support.waiting import eventually

_EVENTS = 300


def run(rig: Rig, report: Report) -> None:
    rows = []
    for name, transport in {"WebSocket": "ws", "long poll": "http"}.items():
        daemon = rig.relayed_daemon(transport)
        remote = rig.kept_alive(daemon.remote).open(workbench(rig))
        attempts = {
            way: small_eval(tab.eval)
            for way, tab in {"relayed": remote, "direct": Tab(rig.kept_alive(daemon), remote.id)}.items()
        }
        took = race(f"/eval by {name}", attempts, rig.pace(seconds=2, most=1000), report)
        count = 50 if rig.quick else 500
        with Relay(rig.folder()) as relay:
            empty, full = resident_mb(relay.process.pid), asyncio.run(_loaded_mb(relay, count, transport))
        rows.append([name, took["direct"], took["relayed"], took["relayed"] - took["direct"], empty, full])
        if transport == "ws":
            report.target(f"`/eval` over {name}", took["relayed"], "ms", Goal(over=2), "direct", took["direct"])
        report.target(f"Relay with {count} machines, {name}", full, "MB", Goal(most=150), "with none", empty)
    report.table(
        ["Carrier", "Direct, ms", "Relayed, ms", "Added, ms", "Empty relay, MB", f"{count} machines, MB"], rows
    )


async def _loaded_mb(relay: Relay, count: int, transport: str) -> float:
    def use(machine: str) -> None:
        require(relay.api(machine).ok("/eval", machine, target="tab") == machine.encode(), "a wrong echo")
        eventually(lambda: len(relay.ok(f"/instances/{machine}/events", limit=_EVENTS)["events"]) == _EVENTS)

    async with simulated_machines(relay, count, transport, lambda: SimulatedApi(_EVENTS)) as machines:
        await asyncio.to_thread(lambda: [use(machine) for machine in machines])
        require(len(await asyncio.to_thread(relay.instances)) == count, "machines have dropped out")
        return resident_mb(relay.process.pid)

"""The operations by each way in, in ms. All but curl and MCP use a kept-alive connection; a batch holds the
one step. A dash is an operation that MCP offers only inside `batch`, or that the relay refuses."""

import json

from benchmarks.cases import cases, time_cases
from benchmarks.drivers import BatchDriver, HttpDriver
from benchmarks.mcp_driver import McpDriver
from benchmarks.pages import STDTYPES, workbench
from benchmarks.report import Goal, Report
from benchmarks.rig import Rig
from benchmarks.timing import race, small_eval

_ON_LARGE = "navigate eval info wait read snapshot screenshot clickAt?changes=0 clickAt fill?changes=0 scroll?waitMs=0"
_SLOW = ("fetch", "back", "forward", "reload", "close", "drag?changes=0")


class _RelayDriver(HttpDriver):
    def supports(self, op: str) -> bool:
        return op != "setFiles"


def run(rig: Rig, report: Report) -> None:
    kept, mcp = HttpDriver(rig.kept_alive()), rig.keep(McpDriver(rig.daemon))
    drivers = {
        "curl": HttpDriver(rig.curl),
        "kept-alive": kept,
        "/batch": BatchDriver(rig.kept_alive()),
        "MCP": mcp,
        "relay, WebSocket": _RelayDriver(rig.kept_alive(rig.relayed_daemon("ws").remote)),
        "relay, long poll": _RelayDriver(rig.kept_alive(rig.relayed_daemon("http").remote)),
    }
    small, large = workbench(rig), workbench(rig, STDTYPES)
    on_small, on_large = cases(small, "A small page"), cases(large, "Built-in Types")
    for page, url, chosen in (
        (
            "Small page",
            small,
            [(name, case.briefly(2 if name in _SLOW else 3)) for name, case in on_small.items() if "," not in name],
        ),
        ("stdtypes.html", large, [(name, on_large[name].briefly(2)) for name in _ON_LARGE.split()]),
    ):
        times = time_cases(rig, report, drivers, url, chosen, seconds=0.3)
        report.table([page, *drivers], [[f"`/{name}`", *map(took.get, drivers)] for name, took in times.items()])

    kept.do("new", url=small)
    mcp.tabs = kept.tabs
    attempts = {name: small_eval(each.eval) for name, each in {"MCP": mcp, "HTTP": kept}.items()}
    took = race("eval", attempts, rig.pace(seconds=2, most=1000), report)
    report.target("MCP `eval`, with the SDK's client", took["MCP"], "ms", Goal(over=3), "kept-alive", took["HTTP"])
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in mcp.listed]
    report.target("MCP tool list", len(json.dumps(listed, separators=(",", ":"))), "characters", Goal(most=11_000))

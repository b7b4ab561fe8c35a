"""Nine whole tasks, each judged by the page or the server afterwards. Ours is open, look and one batch
through curl, with another tab in front. agent-browser has its tab in front, and reuses it where ours opens a
new one. It is run in two ways: a command a call, as its guide teaches, and likewise as open, look and its own
`batch`. (Both tools could also join the open and the look.) Each cell is calls / characters returned / ms; a
failed task counts what it used until it failed."""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.clients import Curl
from benchmarks.errands import Errand, errands
from benchmarks.peer import Peer
from benchmarks.report import Goal, Report, cell
from benchmarks.rig import Rig
from benchmarks.timing import PEER, WrongResult, require

_OURS, _SINGLY, _BATCHED = "cdp-proxy", f"{PEER}, singly", f"{PEER}, batched"
_UNITS = ("calls", "characters", "ms")


@dataclass
class Outcome:
    used: list[float]  # in `_UNITS`
    error: Exception | None

    def __str__(self) -> str:
        return " / ".join(map(cell, self.used)) + (", **failed**" if self.error else "")


def run(rig: Rig, report: Report) -> None:
    ways = {
        _OURS: lambda errand: _ours(rig, errand),
        _SINGLY: lambda errand: _peers(rig, errand, batched=False),
        _BATCHED: lambda errand: _peers(rig, errand, batched=True),
    }
    results: dict[str, dict[str, Outcome]] = {}
    for name, make in errands(rig).items():
        rig.peer.restart()
        tries: dict[str, list[Outcome]] = {way: [] for way in ways}
        for _ in range(2 if rig.quick else 4):
            for way, outcomes in tries.items():
                if not any(each.error for each in outcomes):
                    outcomes.append(ways[way](make()))
        results[name] = {way: _typical(outcomes) for way, outcomes in tries.items()}
        for way, outcome in results[name].items():
            if outcome.error:
                report.failure(f"{name}, {way}", outcome.error, ours=way == _OURS)
    report.table(["Task", *ways], [[name, *map(str, row.values())] for name, row in results.items()])
    _targets(report, list(results.values()))


def _targets(report: Report, rows: list[dict[str, Outcome]]) -> None:
    finished = {way: sum(not row[way].error for row in rows) for way in rows[0]}
    report.target("Tasks finished", finished[_OURS], "tasks", Goal(least=len(rows)), _BATCHED, finished[_BATCHED])
    report.target("Most calls in a task", max(row[_OURS].used[0] for row in rows), "calls", Goal(most=3))
    for way in (_SINGLY, _BATCHED):
        both = [row for row in rows if not row[_OURS].error and not row[way].error]
        groups = {f"all {len(rows)} tasks": rows} | ({f"the {len(both)} both finish": both} if both != rows else {})
        for group, chosen in groups.items():
            for index, unit in enumerate(_UNITS):
                ours = sum(math.nan if row[_OURS].error else row[_OURS].used[index] for row in chosen)
                peers = sum(row[way].used[index] for row in chosen)
                report.target(f"Sum over {group}", ours, unit, Goal(times=0.5), way, peers)


def _typical(outcomes: list[Outcome]) -> Outcome:
    if outcomes[-1].error:
        return outcomes[-1]
    return Outcome([*map(statistics.median_low, zip(*(each.used for each in outcomes[1:]), strict=True))], None)


def _metered(meter: Curl | Peer, act: Callable[[], object], judge: Callable[[], object]) -> Outcome:
    time.sleep(0.15)  # for the browsers to finish with the last task's tabs
    meter.calls = meter.characters = 0
    used, started = [], time.perf_counter()
    try:
        try:
            act()
        finally:
            used += [meter.calls, meter.characters, 1000 * (time.perf_counter() - started)]
        judge()
    except (WrongResult, AssertionError) as error:
        return Outcome(used, error)
    return Outcome(used, None)


def _ours(rig: Rig, errand: Errand) -> Outcome:
    tabs = []

    def act() -> None:
        tabs.append(tab := rig.curl.open(errand.url))
        reply = tab.request("/batch", errand.steps(tab.ok("/snapshot", view="controls")))
        require(reply.status == 200 and errand.confirmation in reply.text, reply.text[-350:])
        if popup := reply.json["results"][-1].get("newTab"):
            tab.id = popup["targetId"]

    outcome = _metered(rig.curl, act, lambda: errand.judge(tabs[0].eval, rig.browser.downloads))
    rig.daemon.close_agent_tabs()
    return outcome


def _peers(rig: Rig, errand: Errand, batched: bool) -> Outcome:
    peer = rig.peer

    def act() -> None:
        peer("open", errand.url)
        seen = peer("snapshot", "-i")
        for stage in errand.stages:
            commands = stage(seen)
            seen = peer.batch(commands) if batched else [peer(*command) for command in commands][-1]

    outcome = _metered(peer, act, lambda: errand.judge(peer.eval, peer.home))
    while len(peer("tab", "list").splitlines()) > 1:
        peer("tab", "close")
    peer("open", "about:blank")
    return outcome

"""Each operation, in ms. A curl process stands beside agent-browser's process, and a kept-alive connection
beside raw CDP. Each has its own browser; agent-browser's tab is in front, ours and raw CDP's are in the
background. Raw CDP's `new` creates a blank tab, attaches, enables page and lifecycle events and focus
emulation, navigates and waits for DOMContentLoaded. "After a pause" is 2.2 s after the last call, when an
agent tab has stopped painting."""

from benchmarks.cases import cases, time_cases
from benchmarks.drivers import HttpDriver, PeerDriver
from benchmarks.pages import workbench
from benchmarks.report import Goal, Report, cell, ratio
from benchmarks.rig import Rig
from benchmarks.timing import PEER, Attempt, race, require, small_eval

_CURL, _KEPT, _RAW = "curl", "kept-alive", "raw CDP"
_BESIDE_PEER = {"new": 0.6, "navigate": 0.8, "screenshot": 1.25, "clickAt?changes=0": 1.5}


def run(rig: Rig, report: Report) -> None:
    drivers = {
        _CURL: HttpDriver(rig.curl),
        PEER: PeerDriver(rig.peer),
        _KEPT: HttpDriver(rig.kept_alive()),
        _RAW: rig.raw,
    }
    small, untuned = workbench(rig), workbench(rig, "/library/zipfile.html")
    on_untuned = cases(untuned, "Work with ZIP")
    for page, url, chosen in (
        ("small page", small, cases(small, "A small page").items()),
        ("untuned page", untuned, [(name, on_untuned[name].briefly()) for name in _BESIDE_PEER]),
    ):
        times = time_cases(rig, report, drivers, url, chosen, seconds=0.3)
        rows = [[f"`/{name}`", *_pair(took, _CURL, PEER), *_pair(took, _KEPT, _RAW)] for name, took in times.items()]
        report.table([page.capitalize(), _CURL, PEER, "Ratio", _KEPT, _RAW, "Ratio"], rows)
        new = times["new"]
        report.target(f"`/new`, kept-alive, {page}", new[_KEPT], "ms", Goal(times=1.25), _RAW, new[_RAW])
        for name, bound in _BESIDE_PEER.items():
            took = times[name]
            report.target(f"`/{name}`, curl, {page}", took[_CURL], "ms", Goal(times=bound), PEER, took[PEER])
    _evaluation(rig, report, small)
    _process_floor(rig, report)


def _pair(took: dict[str, float], ours: str, other: str) -> list[float | None]:
    return [took[ours], took.get(other), ratio(took[ours], took.get(other))]


def _process_floor(rig: Rig, report: Report) -> None:
    attempts = {
        _CURL: Attempt(lambda: rig.curl.ok("/health"), lambda health: require(health["connected"], health)),
        PEER: Attempt(lambda: rig.peer("--version"), lambda text: require(PEER in text, text)),
    }
    took = race("process start", attempts, rig.pace(), report)
    report.say(
        f"The floor under the process columns: curl takes {cell(took[_CURL])} ms for `/health`, "
        f"and {PEER} {cell(took[PEER])} ms for `--version`."
    )


def _evaluation(rig: Rig, report: Report, url: str) -> None:
    """By itself, as starting processes in between would swamp a fraction of a millisecond."""
    unjudged = "wall detection off"
    rig.raw.do("new", url=url)
    evaluators = {
        _KEPT: rig.kept_alive().open(url),
        unjudged: rig.kept_alive(rig.new_daemon(CDP_CHALLENGE_ENABLED="false")).open(url),
        _RAW: rig.raw,
    }
    attempts = {name: small_eval(each.eval) for name, each in evaluators.items()}
    took = race("/eval", attempts, rig.pace(seconds=3, most=3000), report)
    report.target("`/eval`, kept-alive", took[_KEPT], "ms", Goal(over=0.5), _RAW, took[_RAW])
    unmeasurable = Goal(over=0.05, worded=True)
    report.target("`/eval` pays nothing for the verdict", took[_KEPT], "ms", unmeasurable, unjudged, took[unjudged])

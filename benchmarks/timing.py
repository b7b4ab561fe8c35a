"""Times contenders in turn. A wrong result is a failure, never a time."""

import math
import random
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from benchmarks.report import Report

PEER = "agent-browser"


class WrongResult(Exception):
    pass


def require(holds: object, seen: object) -> None:
    if not holds:
        raise WrongResult(repr(seen)[:400])


@dataclass
class Attempt:
    """Only `run` is timed. `check` gets its result and raises if it is wrong."""

    run: Callable[[], Any]
    check: Callable[[Any], object]
    before: Callable[[], object] = lambda: None

    def milliseconds(self, rest: float = 0) -> float:
        self.before()
        if rest:
            time.sleep(rest)
        started = time.perf_counter()
        result = self.run()
        took = time.perf_counter() - started
        self.check(result)
        return took * 1000


def small_eval(evaluate: Callable[[str], Any]) -> Attempt:
    return Attempt(lambda: evaluate("6 * 7"), lambda value: require(value == 42, value))


@dataclass
class Pace:
    seconds: float = 1  # no round starts after this long, once `least` are done
    least: int = 5
    most: int = 60
    rest: float = 0  # before each attempt, so that none pays for what the last one left the browser doing
    pause: float = 0  # before each round

    def quick(self) -> "Pace":
        return Pace(min(self.seconds, 0.1), 1, self.most, self.rest, self.pause)


def race(what: str, attempts: dict[str, Attempt], pace: Pace, report: Report) -> dict[str, float]:
    """Each contender's median in ms, after one round of warm-up. One that fails is reported and gets NaN."""
    times: dict[str, list[float]] = {name: [] for name in attempts}
    order = random.Random(0)

    def one_round() -> None:
        for name in order.sample(list(times), len(times)):
            try:
                times[name].append(attempts[name].milliseconds(pace.rest))
            except (WrongResult, AssertionError) as error:
                report.failure(f"{what}, {name}", error, ours=not name.startswith(PEER))
                del times[name]

    one_round()
    deadline = time.monotonic() + pace.seconds
    for done in range(pace.most):
        if done >= pace.least and time.monotonic() > deadline:
            break
        if pace.pause:
            time.sleep(pace.pause)
        one_round()
    return {name: statistics.median(times[name][1:]) if name in times else math.nan for name in attempts}

"""Markdown tables, and the verdict on each target. NaN is a figure whose calls failed; None does not apply."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Cell = str | int | float | None


def cell(value: Cell) -> str:
    if value is None:
        return "–"
    if isinstance(value, str):
        return value
    if math.isnan(value):
        return "failed"
    if isinstance(value, int) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 10 else f"{value:.2f}"


def ratio(ours: float | None, other: float | None) -> float | None:
    if ours is None or other is None:
        return None
    return ours / other if other else math.nan


@dataclass
class Goal:
    """Bounds the ratio to the comparison (`times`), the difference from it (`over`), or our figure itself."""

    times: float | None = None
    over: float | None = None
    most: float | None = None
    least: float | None = None
    or_share: float | None = None  # of the comparison, in place of `least`
    worded: bool = False  # the aim is in words, and this number is the benchmark's reading of them

    def judge(self, ours: float, other: float | None, unit: str) -> tuple[str, bool]:
        if self.times is not None:
            return f"≤ {self.times:g}×", ours <= self.times * other
        if self.over is not None:
            return f"≤ +{self.over:g} {unit} (is {ours - other:+.2f})", ours - other <= self.over
        if self.most is not None:
            return f"≤ {self.most:,g} {unit}", ours <= self.most
        if self.or_share is not None:
            holds = ours >= min(self.least, self.or_share * other)
            return f"≥ {self.least:,g} {unit} or ≥ {self.or_share:g}×", holds
        return f"≥ {self.least:,g} {unit}", ours >= self.least


class Report:
    def __init__(self) -> None:
        self.faults = 0
        self._targets: list[list[Cell]] = []
        self._printed = 0
        self._failures: list[str] = []

    def say(self, text: str) -> None:
        print(text, end="\n\n", flush=True)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
        lines = [header, ["---"] * len(header), *rows]
        self.say("\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines))

    def target(
        self, what: str, ours: float, unit: str, goal: Goal, beside: str = "", other: float | None = None
    ) -> None:
        wording, holds = goal.judge(ours, other, unit)
        verdict = "met" if holds else "**missed**"
        if math.isnan(ours) or math.isnan(other or 0):
            verdict = "**not measured**"
        comparison = None if other is None else f"{beside}: {cell(other)}"
        figures = [cell(ours) + f" {unit}" * (not math.isnan(ours)), comparison, ratio(ours, other)]
        self._targets.append([what, *figures, wording + " †" * goal.worded, verdict])

    def failure(self, what: str, error: Exception, ours: bool) -> None:
        self.faults += ours
        self._failures.append(f"- Failed: {what}: `{' '.join((str(error) or repr(error)).split())[:300]}`")

    def end_section(self) -> None:
        if self._failures:
            self.say("\n".join(self._failures))
        self._target_table(self._targets[self._printed :])
        self._printed, self._failures = len(self._targets), []

    def summarise(self) -> None:
        unmet = [row for row in self._targets if row[-1] != "met"]
        met = len(self._targets) - len(unmet)
        self.say(f"## Summary\n\n{met} of {len(self._targets)} targets met; {self.faults} failures of ours.")
        self._target_table(unmet)

    def _target_table(self, rows: list[list[Cell]]) -> None:
        if rows:
            self.table(["Measure", "Ours", "Beside", "Ratio", "Target", "Verdict"], rows)

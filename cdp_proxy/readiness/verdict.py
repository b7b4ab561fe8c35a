"""Tells a wall from content. Pure: the same response and evidence always give the same verdict."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cdp_proxy.readiness.rules import DEFAULT_MIN_SCORE, WALLS, Kind, Wall
from cdp_proxy.readiness.signs import Page


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    vendor: str
    score: int
    signals: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "vendor": self.vendor, "score": self.score, "signals": list(self.signals)}


def judge(
    status: int, headers: Mapping[str, str], evidence: Mapping[str, Any], min_score: int = DEFAULT_MIN_SCORE
) -> Verdict | None:
    """Header names are lower-case, `status` is 0 when unknown, and `evidence` is from `gatherEvidence`."""
    page = Page(status, headers, evidence)
    suspects = [verdict for wall in WALLS if (verdict := _weigh(wall, page))]
    # Among those that are sure enough, the table's order decides: `min_score` never changes the kind.
    best = max(suspects, key=lambda verdict: min(verdict.score, DEFAULT_MIN_SCORE), default=None)
    return best if best and best.score >= min_score else None


def _weigh(wall: Wall, page: Page) -> Verdict | None:
    rules = [rule for rule in wall.rules if rule.holds(page)]
    if not rules:
        return None
    rules += [rule for rule in wall.support if rule.holds(page)]
    may_have_cleared = page.evidence.get("full") or page.evidence.get("rewritten")
    if may_have_cleared and not any(rule.visible for rule in rules):
        return None
    score = sum(rule.weight for rule in rules)
    return Verdict(wall.kind, wall.vendor, score, tuple(rule.name for rule in rules))

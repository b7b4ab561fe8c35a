"""Keeps each document's verdict, and looks again only when the page has changed."""

import asyncio
from dataclasses import dataclass
from time import monotonic
from typing import Any
from weakref import WeakKeyDictionary

from cdp_proxy import errors
from cdp_proxy.browser.page.frames import Document, Frame, LoadState
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.readiness.rules import PROBES
from cdp_proxy.readiness.verdict import Verdict, judge

# A page that changes on every call is looked at this often, once it has used up a burst of free looks.
_INSPECTION_INTERVAL = 0.25
_BURST = 8
_RETRY_PAUSE = 0.005


@dataclass(frozen=True)
class PageState:
    title: str
    url: str
    ready_state: str
    status: int
    verdict: Verdict | None

    def wall_error(self, target_id: str, message: str = "") -> errors.Wall:
        assert self.verdict
        kind, vendor = self.verdict.kind, self.verdict.vendor
        error, what = {
            ("challenge", True): (errors.CloudflareChallenge, "challenge"),
            ("challenge", False): (errors.Challenge, "challenge"),
            ("blocked", True): (errors.CloudflareBlocked, "block page"),
            ("blocked", False): (errors.Blocked, "block page"),
        }.get((kind, vendor == "cloudflare"), (errors.OriginError, "error page"))
        return error(
            f"{self.url[:500]} shows a {vendor} {what} instead of its content. {message}".strip(),
            url=self.url,
            targetId=target_id,
            challenge=self.verdict.as_json(),
        )


@dataclass
class _Memo:
    state: PageState
    changes: int
    debt_until: float


class Inspector:
    def __init__(self, enabled: bool, min_score: int) -> None:
        self._probes = PROBES if enabled else None
        self._min_score = min_score
        self._memos: WeakKeyDictionary[Document, _Memo] = WeakKeyDictionary()

    def remembered(self, frame: Frame) -> PageState | None:
        """The last look at this document, if it is as good as a new one."""
        memo = self._memos.get(frame.document)
        if memo is None:
            return None
        rationed = not memo.state.verdict and memo.debt_until - monotonic() > _BURST * _INSPECTION_INTERVAL
        return memo.state if memo.changes == frame.document.changes or rationed else None

    async def inspect(self, frame: Frame, load_state: LoadState = LoadState.COMMIT) -> PageState:
        """At that load state. Follows the frame to its next document if it navigates meanwhile."""
        while True:
            try:
                return await self._inspect_once(frame, load_state)
            except errors.DocumentGone:
                if frame.session.closed or frame.detached:
                    raise
                await asyncio.sleep(_RETRY_PAUSE)

    async def _inspect_once(self, frame: Frame, load_state: LoadState) -> PageState:
        document = frame.document
        if document.unreachable:
            frame.require_usable()
            facts: dict[str, Any] = {
                "title": "",
                "url": frame.url,
                "readyState": "complete",
                "status": 0,
                "evidence": {},
            }
        else:
            facts = await scripts.inspect_document(frame, self._probes, load_state)
        if facts.get("changes") == document.changes:
            document.unchanged_since = document.unchanged_since or monotonic()
        status = document.status or facts["status"]
        verdict = judge(status, document.headers, facts["evidence"], self._min_score) if self._probes else None
        state = PageState(facts["title"], facts["url"], facts["readyState"], status, verdict)
        debt = memo.debt_until if (memo := self._memos.get(document)) else 0
        debt = min(max(debt, monotonic()) + _INSPECTION_INTERVAL, monotonic() + (_BURST + 1) * _INSPECTION_INTERVAL)
        self._memos[document] = _Memo(state, facts.get("changes", 0), debt)
        return state

"""Hands a tab to the person, and notices how that ends."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic, time
from weakref import WeakKeyDictionary

from cdp_proxy.browser.content.markdown import read_page
from cdp_proxy.browser.page.frames import Document, LoadState
from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.browser.policy.ownership import TabEvent
from cdp_proxy.browser.tabs.browser import Browser
from cdp_proxy.concurrency import BackgroundTasks, completes_within
from cdp_proxy.errors import BadRequest, Busy, Challenge, HandoffRefused, ProxyError, Wall
from cdp_proxy.json_codec import Json
from cdp_proxy.readiness.inspection import Inspector
from discovery.settings import Settings

MAX_PENDING = 5
LIFETIME = 600.0
_KEPT_AFTER_ENDING = 100
_COALESCE = 0.05


@dataclass(eq=False)
class Handoff:
    target_id: str
    url: str
    site: str
    reason: str
    agent: str | None
    remote: bool
    challenge: Json | None  # None for a login, which only the person's answer ends
    id: str = field(default_factory=lambda: "h" + secrets.token_hex(6))
    status: str = "pending"
    outcome: Json = field(default_factory=dict)
    created_at: float = field(default_factory=time)
    shown_at: float | None = None
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    def as_json(self) -> Json:
        reply = {"handoffId": self.id, "status": self.status, "url": self.url, "targetId": self.target_id}
        if self.status == "pending":
            reply["next"] = f"Tell the person, then GET /handoff?id={self.id}&waitMs=25000 until it ends."
        return reply | self.outcome

    def result(self) -> Json:
        if self.status == HandoffRefused.code:
            raise HandoffRefused(f"The person declined to help with {self.url[:500]}.", **self.as_json())
        return self.as_json()


@dataclass
class _Open:
    """What a pending hand-off needs of the browser. It is dropped when the hand-off ends."""

    browser: Browser
    tab: Tab
    document: Document


class Handoffs:
    def __init__(self, settings: Settings, inspector: Inspector, on_change: Callable[[Handoff], object]) -> None:
        self.audience = 0  # open dashboards
        self.remote_audience = False  # a relay's dashboard is open; it shows only remote callers' hand-offs
        self._settings, self._inspector, self._on_change = settings, inspector, on_change
        self._all: dict[str, Handoff] = {}
        self._open: dict[Handoff, _Open] = {}
        self._failures: WeakKeyDictionary[TabRecord, list[Handoff]] = WeakKeyDictionary()
        self._tasks = BackgroundTasks()

    @property
    def pending(self) -> list[Handoff]:
        return list(self._open)

    def get(self, handoff_id: str) -> Handoff:
        if handoff_id not in self._all:
            raise BadRequest(f"No hand-off has the id {handoff_id[:100]!r}.")
        return self._all[handoff_id]

    def of_tab(self, target_id: str) -> Handoff | None:
        return next((each for each in self._open if each.target_id == target_id), None)

    def of_site(self, tab: Tab) -> Handoff | None:
        """Passing one challenge opens the whole site, so the person is asked once."""
        wanted = (tab.frames.main.document.site, tab.record.confinement is not None)
        return next((each for each in self._open if each.challenge and (each.site, each.remote) == wanted), None)

    def begin(self, browser: Browser, tab: Tab, url: str, wall: Wall | None, reason: str) -> Handoff:
        """Queues a hand-off. The tab stays in the background until `show`."""
        self._require_attempt_left(tab, url, wall)
        if len(self._open) >= MAX_PENDING:
            raise Busy(f"{MAX_PENDING} hand-offs are already waiting for the person.", url=url)
        record, document = tab.record, tab.frames.main.document
        challenge = wall.details["challenge"] if wall else None
        remote = record.confinement is not None
        handoff = Handoff(tab.id, url, document.site, reason, record.agent, remote, challenge)
        self._all[handoff.id], self._open[handoff] = handoff, _Open(browser, tab, document)
        record.transition(TabEvent.HANDOFF_REQUESTED)
        browser.watch_active_tabs()
        self._tasks.spawn(self._watch(handoff, tab))
        self._on_change(handoff)
        return handoff

    async def show(self, handoff: Handoff, asked_by_person: bool = False) -> None:
        """Gives the person the tab. Agents that keep asking do not keep taking the focus."""
        if (opened := self._open.get(handoff)) is None:
            return
        async with opened.tab.input_lock:
            shown = handoff.shown_at
            recently = shown is not None and monotonic() - shown < self._settings.handoff_reopen_ms / 1000
            self.person_took(handoff.target_id)
            if asked_by_person or (self._settings.handoff_open_browser and not recently):
                handoff.shown_at = monotonic()
                await opened.browser.activate(opened.tab)

    def person_took(self, target_id: str) -> None:
        handoff = self.of_tab(target_id)
        if handoff and (tab := self._open[handoff].tab).record.transition(TabEvent.HANDOFF_TAKEN):
            tab.foreground.apply()
            self._on_change(handoff)

    async def answer(self, handoff: Handoff, answer: str, text: str) -> None:
        if (opened := self._open.get(handoff)) is None:
            if answer == "verified" and handoff.status == "cleared":
                return
            raise BadRequest(f"This hand-off has already ended: {handoff.status}.", **handoff.as_json())
        if answer == "skip":
            self._end(handoff, HandoffRefused.code)
        elif answer == "paste":
            if not text.strip():
                raise BadRequest("answer=paste needs the page's text as the body.")
            self._end(handoff, "pasted", text=text)
        else:
            state = await self._inspector.inspect(opened.tab.frames.main)
            if state.verdict:
                raise state.wall_error(handoff.target_id).copy(**handoff.as_json())
            if handoff.challenge and not await self._shows_content(handoff, opened):
                message = f"The tab does not show content from {handoff.site} yet."
                raise Challenge(message, challenge=handoff.challenge, **handoff.as_json())
            self._end(handoff, "cleared", url=state.url)

    def _require_attempt_left(self, tab: Tab, url: str, wall: Wall | None) -> None:
        failures, limit = self._failures.get(tab.record, []), self._settings.handoff_max_attempts
        if len(failures) < limit:
            return
        if failures:
            failures[-1].result()
        message = f"No hand-off is left for this tab (CDP_HANDOFF_MAX_ATTEMPTS is {limit})."
        step = "Tell the person what you could not reach, or use another source."
        if wall:
            raise type(wall)(f"{wall.message} {message}", **wall.details, next=step)
        raise HandoffRefused(message, url=url, targetId=tab.id, next=step)

    async def _watch(self, handoff: Handoff, tab: Tab) -> None:
        def over() -> bool:
            return bool(tab.session.closed) or handoff.ended.is_set()

        async def look_once() -> None:
            seen = tab.frames.changes
            with contextlib.suppress(ProxyError):  # a dialog or a crash is the person's to deal with
                if handoff.challenge and await self._shows_content(handoff, self._open[handoff]):
                    self._end(handoff, "cleared", url=tab.frames.main.url)
            await tab.updates.until(lambda: over() or tab.frames.changes != seen)

        async def watch() -> None:
            while not over():
                await look_once()
                await completes_within(_COALESCE, tab.updates.until(over))

        await completes_within(LIFETIME, watch())
        gone = tab.session.closed
        self._end(handoff, "expired", reason=gone.message if gone else "Nobody answered within 10 minutes.")

    async def _shows_content(self, handoff: Handoff, opened: _Open) -> bool:
        main = opened.tab.frames.main
        document = main.document
        if document.unreachable or document.site != handoff.site or document.load_state < LoadState.INTERACTIVE:
            return False
        state = await self._inspector.inspect(main)
        if state.verdict or (state.status >= 400 and document is not opened.document):
            return False
        reading = await read_page(opened.tab, scope="page", links=False)
        return not reading.pending and main.document is document and not main.navigating

    def _end(self, handoff: Handoff, status: str, **outcome: str) -> None:
        if (opened := self._open.pop(handoff, None)) is None:
            return
        handoff.status, handoff.outcome = status, outcome
        record = opened.tab.record
        if status == "cleared":
            self._failures.pop(record, None)
        else:
            self._failures.setdefault(record, []).append(handoff)
        record.transition(TabEvent.HANDOFF_ENDED)
        record.last_used = monotonic()
        opened.tab.foreground.apply()
        handoff.ended.set()
        opened.tab.updates.notify()
        for old in [each for each in self._all.values() if each not in self._open][:-_KEPT_AFTER_ENDING]:
            del self._all[old.id]
        self._on_change(handoff)

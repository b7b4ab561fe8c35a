"""The browser as one connection sees it: which tabs exist, which are ours, and attaching to them."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from cdp_proxy.browser.page.frames import Frame
from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.browser.policy.addresses import AddressPolicy, Confinement
from cdp_proxy.browser.policy.ownership import Owner, Ownership, TabEvent
from cdp_proxy.browser.tabs.active_tabs import ActiveTabs
from cdp_proxy.browser.tabs.lapses import Lapses
from cdp_proxy.browser.tabs.profile import AgentProfile
from cdp_proxy.concurrency import BackgroundTasks, Notifier, completes_within
from cdp_proxy.connection.session import Connection
from cdp_proxy.errors import Busy, CommandRefused, DialogOpen, ProxyError, TabClosed, TargetNotFound
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import CLOSE_RETRY_TIMEOUT

MAX_MANAGED_TABS = 500


class _Page(NamedTuple):
    tab_target_id: str | None  # right only for a tab that opened during this connection
    context_id: str | None


class Browser:
    def __init__(
        self, connection: Connection, daemon_port: int, records: dict[str, TabRecord], profile: AgentProfile
    ) -> None:
        self.port, self.records, self._profile = connection.port, records, profile
        self.root = root = connection.root
        self.own_ports = frozenset(filter(None, (connection.port, daemon_port)))
        self.headless = False
        self.verified = False
        self.attached: dict[str, Tab] = {}
        self.tasks = BackgroundTasks()
        self.active_tabs = ActiveTabs(root, self.tasks, self._in_front)
        self.on_front: Callable[[str], object] = lambda _: None
        self.on_records_change: Callable[[], object] = lambda: None
        self.lapses = Lapses(records, self.tasks, self.attach, self._mark_seen)
        self._pages: dict[str, _Page] = {}
        self._newest_tab_target: Json = {}
        self._attaching: dict[str, asyncio.Task[Tab]] = {}
        self._opening = 0
        self._gone = Notifier()
        root.on("Target.targetCreated", self._created)
        root.on("Target.targetDestroyed", self._destroyed)
        root.on("Target.detachedFromTarget", self._detached)
        connection.on_close.append(self._lost)

    async def start(self) -> None:
        version = self.root.send("Browser.getVersion")
        await self.root.send("Target.setDiscoverTargets", discover=True, filter=[{"type": "tab"}, {"type": "page"}])
        self.headless = "Headless" in (await version)["userAgent"]
        self.lapses.possible = not self.headless
        for target_id in self.records.keys() - self._pages.keys():
            del self.records[target_id]
        closing = [record for record in self.records.values() if record.transition(TabEvent.RECONNECTED)]
        self.lapses.note_watching()
        for record in self.records.values():
            if record in closing:
                self.discard(record.id)
            elif record.ownership.managed:
                self.tasks.spawn(self.wake(record.id))
        self.watch_active_tabs()

    async def pages(self) -> list[Json]:
        """Of the agents' profile."""
        context_id = await self._agents_context()
        found = (await self.root.send("Target.getTargets", filter=[{"type": "page"}]))["targetInfos"]
        return [
            info for info in found if not info.get("subtype") and context_id in (None, info.get("browserContextId"))
        ]

    async def _agents_context(self) -> str | None:
        return await self._profile.context_id({page.context_id for page in self._pages.values()})

    async def open_tab(self, agent: str | None, confinement: Confinement | None) -> Tab:
        """A blank managed tab. If the caller is cancelled, the tab is closed: nobody would know its id."""
        if self._opening + sum(record.ownership.managed for record in self.records.values()) >= MAX_MANAGED_TABS:
            raise Busy(f"{MAX_MANAGED_TABS} agent tabs are open, which is the limit.", next="Close some.")
        opening = self.tasks.spawn(self._open(agent, confinement))
        try:
            return await self._outcome(opening)
        except asyncio.CancelledError:
            self.tasks.spawn(self._discard_when_open(opening))
            raise

    async def attach(self, target_id: str) -> Tab:
        """Callers share one attachment, and cancelling one of them leaves it running."""
        if tab := self.attached.get(target_id):
            return tab
        if target_id not in self._attaching:
            self._attaching[target_id] = self.tasks.spawn(self._attach(target_id))
        return await self._outcome(self._attaching[target_id])

    async def wake(self, target_id: str) -> None:
        """Makes a tab of ours that no call has named yet behave as in front."""
        await (await self.attach(target_id)).ready()

    def tab_holding(self, frame_id: str) -> Tab | None:
        return next((tab for tab in self.attached.values() if tab.frames.get(frame_id)), None)

    async def page_of(self, target_id: str) -> str:
        """The id of the page that a target names: itself, or the page that holds that frame."""
        current = target_id
        while current not in self._pages:
            if tab := self.tab_holding(current):
                return tab.id
            try:
                info = (await self.root.send("Target.getTargetInfo", targetId=current))["targetInfo"]
            except CommandRefused:
                info = {}
            current = info.get("parentId", info.get("parentFrameId"))
            if info.get("type") != "iframe" or not current:
                raise TargetNotFound(f"No tab has the id {target_id[:100]!r}.")
        page = self._pages[current]
        if current not in self.records and await self._agents_context() not in (None, page.context_id):
            raise TargetNotFound(f"No tab of the agents' profile has the id {target_id!r}.")
        return current

    async def frame_of(self, tab: Tab, frame_id: str) -> Frame:
        if (frame := tab.frames.get(frame_id)) is None:
            await asyncio.gather(*map(tab.frames.load, tab.sessions))
            frame = tab.frames.get(frame_id)
        if frame is None:
            raise TargetNotFound(f"The frame {frame_id} is no longer in its page.")
        return frame

    async def close_tab(self, target_id: str) -> None:
        """Returns once the tab is gone. One that may hold the person's work can stay, with `dialog` set."""
        await self.lapses.checked(target_id)
        record = self.records.get(target_id)
        if target_id not in self._pages:
            return
        if record is None or not record.ownership.disposable:
            await self.active_tabs.poll()
            tab = await self.attach(target_id)
            if isinstance(tab.session.blocked_by, DialogOpen):
                raise tab.session.blocked_by.copy()
            tab.session.post("Page.close")
            await tab.updates.until(lambda: tab.session.closed or tab.dialog)
            if tab.dialog and not tab.session.closed:
                return
        else:
            self._close_now(record)
        await self.gone(target_id)

    async def clean_up(self, target_id: str) -> bool:
        """Closes a tab if nothing of the person's can be in it, and says whether it is gone."""
        await self.lapses.checked(target_id)
        if (record := self.records.get(target_id)) and not (self.active_tabs.known and self._close_if_unused(record)):
            return False
        await self.gone(target_id)
        return True

    async def gone(self, target_id: str) -> None:
        await self._gone.until(lambda: target_id not in self._pages or self.root.closed)
        if self.root.closed and target_id in self._pages:
            raise self.root.closed.copy()

    def discard(self, target_id: str) -> None:
        """Closes a disposable tab without asking it or waiting. Any other stays."""
        if (record := self.records.get(target_id)) is None:
            return
        if not self.active_tabs.known:
            self.lapses.check(record)
        if check := self.lapses.pending_check(target_id):
            check.add_done_callback(lambda _: self._close_if_unused(record))
        else:
            self._close_if_unused(record)

    def _close_if_unused(self, record: TabRecord) -> bool:
        if unused := record.ownership.disposable and record.id not in self.lapses.unanswered:
            self._close_now(record)
        return unused

    def _close_now(self, record: TabRecord) -> None:
        target_id = record.id

        def close() -> None:
            self.root.post("Target.closeTarget", targetId=target_id)

        def close_again(event: Json) -> None:
            if event["frame"]["id"] == target_id:
                close()

        async def retry() -> None:
            while not await completes_within(
                CLOSE_RETRY_TIMEOUT, self._gone.until(lambda: target_id not in self._pages)
            ):
                close()

        record.transition(TabEvent.DISCARDED)
        # The browser agrees to close it, but forgets if a navigation commits just then.
        if tab := self.attached.get(target_id):
            tab.session.on("Page.frameNavigated", close_again)
        close()
        self.tasks.spawn(retry())

    def release(self, target_id: str) -> None:
        """Lets go of a tab that stays open."""
        if tab := self.attached.pop(target_id, None):
            self.root.post("Target.detachFromTarget", sessionId=tab.session.id)
            tab.close(TabClosed("The daemon has let go of the tab."))

    async def activate(self, tab: Tab) -> None:
        await self.root.send("Target.activateTarget", targetId=tab.id)
        self._mark_seen(tab.record)
        await self.active_tabs.poll()

    async def _outcome(self, task: asyncio.Task[Tab]) -> Tab:
        await asyncio.wait([task])
        if task.cancelled() and self.root.closed:
            raise self.root.closed.copy()
        return task.result()

    async def _open(self, agent: str | None, confinement: Confinement | None) -> Tab:
        self._opening += 1
        try:
            target_id = await self._profile.open_tab()
        finally:
            self._opening -= 1
        self.remember(TabRecord(target_id, Ownership(Owner.AGENT), agent, confinement))
        return await self.attach(target_id)

    async def _discard_when_open(self, opening: asyncio.Task[Tab]) -> None:
        self.discard((await opening).id)

    async def _attach(self, target_id: str) -> Tab:
        try:
            reply = await self.root.send("Target.attachToTarget", targetId=target_id, flatten=True)
        except CommandRefused as error:
            raise TargetNotFound(f"The tab {target_id} cannot be attached to. {error.message}") from None
        finally:
            del self._attaching[target_id]
        if target_id not in self._pages:
            raise TabClosed("The tab was closed.")
        if self.root.closed:
            raise self.root.closed.copy()
        record = self.records.setdefault(target_id, TabRecord(target_id, Ownership(Owner.PERSON)))
        policy = AddressPolicy(self.own_ports, record.confinement)
        session = self.root.connection.session(reply["sessionId"])
        tab = self.attached[target_id] = Tab(session, record, policy)
        tab.sessions.on("Page.javascriptDialogOpening", lambda _, event: self._dialog_opened(tab, event))
        return tab

    def _dialog_opened(self, tab: Tab, event: Json) -> None:
        """A beforeunload dialog brings its tab to the front."""
        takes_front = event["type"] == "beforeunload"
        tab.active_before_dialog = self.active_tabs.remember() if takes_front else set()
        if takes_front and tab.record.ownership.disposable:
            self.active_tabs.put_back(tab.id, tab.id)

    def remember(self, record: TabRecord) -> None:
        self.lapses.note_watching()
        if record.id in self._pages:
            record.tab_target_id = self._pages[record.id].tab_target_id
            self.records[record.id] = record
            self.watch_active_tabs()
            self.on_records_change()

    def watch_active_tabs(self) -> None:
        def needed() -> bool:
            self.lapses.note_watching()
            return any(each.ownership.needs_watching for each in self.records.values())

        self.active_tabs.watch_while(needed)

    def _in_front(self, tab_target_ids: set[str]) -> None:
        for record in list(self.records.values()):
            if record.tab_target_id in tab_target_ids:
                self._mark_seen(record)
                self.on_front(record.id)

    def _mark_seen(self, record: TabRecord) -> None:
        if record.transition(TabEvent.SEEN):
            self.on_records_change()
            if tab := self.attached.get(record.id):
                tab.person_has_seen()

    def _created(self, event: Json) -> None:
        """A new tab is announced twice in a row: as a place in the tab strip, then as a page."""
        info = event["targetInfo"]
        if info["type"] == "tab":
            self._newest_tab_target = info
            return
        tab_target, self._newest_tab_target = self._newest_tab_target, {}
        if info.get("subtype"):  # a prerendered page is not a tab
            return
        self._pages[info["targetId"]] = _Page(tab_target.get("targetId"), info.get("browserContextId"))

    def _detached(self, event: Json) -> None:
        reason = TabClosed("The tab was closed.")
        tab = self.attached.get(event.get("targetId", ""))
        if tab and tab.session.id == event["sessionId"]:
            self.attached.pop(tab.id).close(reason)
        elif session := self.root.connection.sessions.get(event["sessionId"]):
            session.close(reason)

    def _destroyed(self, event: Json) -> None:
        self._pages.pop(event["targetId"], None)
        self.lapses.unanswered.discard(event["targetId"])
        if self.records.pop(event["targetId"], None):
            self.on_records_change()
        if tab := self.attached.pop(event["targetId"], None):
            tab.close(TabClosed("The tab was closed."))
        self._gone.notify()

    def _lost(self, reason: ProxyError) -> None:
        while self.attached:
            self.attached.popitem()[1].close(reason)
        self.tasks.cancel()
        self._gone.notify()

"""The browser as one connection sees it: which tabs exist, which are ours, and attaching to them."""

import asyncio
from collections.abc import Callable
from functools import partial

from cdp_proxy.browser.addresses import AddressPolicy, Confinement
from cdp_proxy.browser.downloads import Downloads
from cdp_proxy.browser.frames import Frame
from cdp_proxy.browser.front import Front
from cdp_proxy.browser.popups import adopt_if_popup, claim_download
from cdp_proxy.browser.records import Records, TabRecord
from cdp_proxy.browser.tab import Tab
from cdp_proxy.browser.waiting import Pulse, Tasks, within
from cdp_proxy.connection.link import Json, Link
from cdp_proxy.errors import Busy, CommandRefused, DialogOpen, ProxyError, TabClosed, TargetNotFound

MAX_MANAGED_TABS = 500
_CLOSE_RETRY = 1.5  # asking again restarts the half second that the browser gives a stuck page


class Browser:
    def __init__(self, link: Link, port: int, daemon_port: int, records: Records) -> None:
        self.link, self.port, self.records = link, port, records
        self.root = root = link.root
        self.own_ports = frozenset({port, daemon_port})
        self.headless = False
        self.verified = False
        self.attached: dict[str, Tab] = {}
        self.tasks = Tasks()
        self.front = Front(root, self.tasks, self._in_front)
        self.downloads = Downloads(root, partial(claim_download, self))
        self.on_front: Callable[[str], object] = lambda _: None
        self._pages: dict[str, str | None] = {}  # page id to tab-strip id
        self._newest_strip_tab: Json = {}
        self._attaching: dict[str, asyncio.Task[Tab]] = {}
        self._opening = 0
        self._gone = Pulse()
        root.on("Target.targetCreated", self._created)
        root.on("Target.targetDestroyed", self._destroyed)
        root.on("Target.detachedFromTarget", self._detached)
        link.on_close.append(self._lost)

    async def start(self) -> None:
        version = self.root.send("Browser.getVersion")
        await self.root.send(
            "Target.setDiscoverTargets", discover=True, filter=[{"type": "tab"}, {"type": "page"}]
        )
        self.headless = "Headless" in (await version)["userAgent"]
        for target_id, record in list(self.records.items()):
            if target_id not in self._pages:
                del self.records[target_id]
            elif record.discarded:
                self.discard(target_id)
            elif record.managed:
                self.tasks.spawn(self.wake(target_id))
        self.watch_front()

    async def pages(self) -> list[Json]:
        found = await self.root.send("Target.getTargets", filter=[{"type": "page"}])
        return [info for info in found["targetInfos"] if not info.get("subtype")]

    async def open_tab(self, agent: str | None, confinement: Confinement | None) -> Tab:
        """A blank managed tab. If the caller is cancelled, the tab is closed: nobody would know its id."""
        if self._opening + sum(record.managed for record in self.records.values()) >= MAX_MANAGED_TABS:
            raise Busy(f"{MAX_MANAGED_TABS} agent tabs are open, which is the limit.", next="Close some.")
        opening = self.tasks.spawn(self._open(TabRecord(managed=True, agent=agent, confinement=confinement)))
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

    async def page_of(self, target_id: str) -> str:
        """The id of the page that a target names: itself, or the page that holds that frame."""
        current = target_id
        while current not in self._pages:
            for tab in self.attached.values():
                if tab.frames.get(current):
                    return tab.id
            try:
                info = (await self.root.send("Target.getTargetInfo", targetId=current))["targetInfo"]
            except CommandRefused:
                info = {}
            if info.get("type") != "iframe" or not (
                current := info.get("parentId", info.get("parentFrameId"))
            ):
                raise TargetNotFound(f"No tab has the id {target_id[:100]!r}.")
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
        record = self.records.get(target_id)
        if target_id not in self._pages:
            return
        if record is None or not record.disposable:
            await self.front.glance()
            tab = await self.attach(target_id)
            if isinstance(tab.session.obstacle, DialogOpen):
                raise tab.session.obstacle.copy()
            tab.session.post("Page.close")
            await tab.pulse.until(lambda: tab.session.closed or tab.dialog)
            if tab.dialog and not tab.session.closed:
                return
        else:
            self.discard(target_id)
        await self.gone(target_id)

    async def gone(self, target_id: str) -> None:
        await self._gone.until(lambda: target_id not in self._pages or self.root.closed)
        if self.root.closed and target_id in self._pages:
            raise self.root.closed.copy()

    def discard(self, target_id: str) -> None:
        """Closes a tab of ours without asking it or waiting."""

        def close() -> None:
            self.root.post("Target.closeTarget", targetId=target_id)

        def close_again(event: Json) -> None:
            if event["frame"]["id"] == target_id:
                close()

        async def insist() -> None:
            while not await within(_CLOSE_RETRY, self._gone.until(lambda: target_id not in self._pages)):
                close()

        if record := self.records.get(target_id):
            record.discarded = True
        # The browser agrees to close it, but forgets if a navigation commits just then.
        if tab := self.attached.get(target_id):
            tab.session.on("Page.frameNavigated", close_again)
        close()
        self.tasks.spawn(insist())

    def release(self, target_id: str) -> None:
        """Lets go of a tab that stays open."""
        if tab := self.attached.pop(target_id, None):
            self.root.post("Target.detachFromTarget", sessionId=tab.session.id)
            tab.close(TabClosed("The daemon has let go of the tab."))

    async def activate(self, tab: Tab) -> None:
        await self.root.send("Target.activateTarget", targetId=tab.id)
        self._mark_seen(tab.id, tab.record)
        await self.front.glance()

    async def _outcome(self, task: asyncio.Task[Tab]) -> Tab:
        await asyncio.wait([task])
        if task.cancelled() and self.root.closed:
            raise self.root.closed.copy()
        return task.result()

    async def _open(self, record: TabRecord) -> Tab:
        self._opening += 1
        try:
            created = await self.root.send("Target.createTarget", url="about:blank", background=True)
        finally:
            self._opening -= 1
        self.remember(created["targetId"], record)
        return await self.attach(created["targetId"])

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
        record = self.records.setdefault(target_id, TabRecord())
        policy = AddressPolicy(self.own_ports, record.confinement)
        tab = self.attached[target_id] = Tab(
            target_id, self.link.session(reply["sessionId"]), record, policy, self.front
        )
        return tab

    def remember(self, target_id: str, record: TabRecord) -> None:
        if target_id in self._pages:
            record.strip_id = self._pages[target_id]
            self.records[target_id] = record
            self.watch_front()

    def watch_front(self) -> None:
        self.front.watch_while(
            lambda: any(each.disposable or each.handoff_pending for each in self.records.values())
        )

    def _in_front(self, strip_ids: set[str]) -> None:
        for target_id, record in list(self.records.items()):
            if record.strip_id in strip_ids:
                self._mark_seen(target_id, record)
                self.on_front(target_id)

    def _mark_seen(self, target_id: str, record: TabRecord) -> None:
        if record.disposable:
            record.seen = True
            if tab := self.attached.get(target_id):
                tab.presence.person_has_seen()

    def _created(self, event: Json) -> None:
        """A new tab is announced twice in a row: as a place in the tab strip, then as a page."""
        info = event["targetInfo"]
        if info["type"] == "tab":
            self._newest_strip_tab = info
            return
        strip_tab, self._newest_strip_tab = self._newest_strip_tab, {}
        if info.get("subtype"):  # a prerendered page is not a tab
            return
        self._pages[info["targetId"]] = strip_tab.get("targetId")
        adopt_if_popup(self, info)

    def _detached(self, event: Json) -> None:
        reason = TabClosed("The tab was closed.")
        tab = self.attached.get(event.get("targetId", ""))
        if tab and tab.session.id == event["sessionId"]:
            self.attached.pop(tab.id).close(reason)
        elif session := self.link.sessions.get(event["sessionId"]):
            session.close(reason)

    def _destroyed(self, event: Json) -> None:
        self._pages.pop(event["targetId"], None)
        self.records.pop(event["targetId"], None)
        if tab := self.attached.pop(event["targetId"], None):
            tab.close(TabClosed("The tab was closed."))
        self._gone.fire()

    def _lost(self, reason: ProxyError) -> None:
        while self.attached:
            self.attached.popitem()[1].close(reason)
        self.tasks.cancel()
        self._gone.fire()

"""The daemon's state, which outlives any one connection to the browser."""

import asyncio
from collections.abc import Callable

from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.policy.ownership import Owner, Ownership
from cdp_proxy.browser.tabs.browser import Browser
from cdp_proxy.browser.tabs.downloads import follow_downloads
from cdp_proxy.browser.tabs.idle import close_agent_tabs, sweep_idle_tabs
from cdp_proxy.browser.tabs.popups import adopt_popups
from cdp_proxy.browser.tabs.profile import AgentProfile, profile_in_use
from cdp_proxy.connection.connector import Connector
from cdp_proxy.connection.session import Connection
from cdp_proxy.dispatch.feed import Feed
from cdp_proxy.dispatch.files import OutputFiles
from cdp_proxy.dispatch.pause import Pause
from cdp_proxy.dispatch.saved_state import Pauser, SavedState, SavedTab, StateFile
from cdp_proxy.errors import Maintenance, Paused
from cdp_proxy.readiness.handoffs import Handoff, Handoffs
from cdp_proxy.readiness.inspection import Inspector
from discovery.paths import state_dir
from discovery.profiles import ProfilePin
from discovery.settings import Settings
from discovery.source import BrowserSource

_SAVE_DELAY = 0.1  # so that a burst of changes is one write


class Service:
    def __init__(self, settings: Settings, source: BrowserSource) -> None:
        self.settings = settings
        self.records: dict[str, TabRecord] = {}
        self.profile_pin = ProfilePin("" if source.launches else settings.profile)
        self.feed = Feed()
        self.files = OutputFiles()
        self.inspector = Inspector(settings.challenge_enabled, settings.challenge_min_score)
        self.handoffs = Handoffs(settings, self.inspector, self._handoff_changed)
        self.connector = Connector(source, self._prepare)
        self.connector.on_change = lambda: self.feed.publish("connection", state=self.connector.state)
        self._state_file = StateFile(state_dir() / f"daemon-{settings.port}.json")
        self._orphans = self._state_file.state.tabs  # of the daemon before, until the first connection
        self._saving: asyncio.TimerHandle | None = None
        self.pause = Pause(self._state_file.state.paused_by)
        self.stopping = asyncio.Event()
        self.active_requests = 0
        self.relay_status: dict[str, str] | None = None
        self.on_browser: Callable[[Browser], object] = lambda _: None  # at each connection, before it is used

    @property
    def managed_tabs(self) -> int:
        return sum(record.ownership.managed for record in self.records.values())

    def set_paused(self, paused: bool, by: Pauser) -> None:
        (self.pause.begin if paused else self.pause.lift)(by)
        self._save()
        self.feed.publish("pause", paused=paused)

    def save_soon(self) -> None:
        self._saving = self._saving or asyncio.get_running_loop().call_later(_SAVE_DELAY, self._save)

    def _save(self) -> None:
        self._saving = None
        ours = (each for each in self.records.values() if each.ownership.disposable)
        tabs = [SavedTab.model_validate(each, from_attributes=True) for each in ours]
        self._state_file.save(SavedState(paused_by=sorted(self.pause.by), tabs=self._orphans + tabs))

    def require_running(self, pausable: bool = True) -> None:
        if self.stopping.is_set():
            raise Maintenance("The daemon is stopping.")
        if pausable and self.pause.by:
            raise Paused("The person has paused all agents.")

    async def close(self) -> None:
        self.stopping.set()
        if browser := self.connector.context:
            await close_agent_tabs(browser)
        self.connector.close()
        self._save()
        await asyncio.to_thread(self.connector.source.close)

    async def _prepare(self, connection: Connection) -> Browser:
        source = self.connector.source
        in_use = await profile_in_use(connection.root)
        verified = source.launches or source.verify(in_use.path)
        profile = AgentProfile(connection.root, self.profile_pin, in_use)
        for tab in self._orphans:
            owner = Owner.CLOSING if tab.remote else Owner.AGENT  # nothing has confined it since
            self.records[tab.id] = TabRecord(_ownership=Ownership(owner), **tab.model_dump(exclude={"remote"}))
        self._orphans = []
        browser = Browser(connection, self.settings.port, self.records, profile)
        browser.verified = verified
        adopt_popups(browser)
        follow_downloads(browser)
        browser.on_front = self.handoffs.person_took
        browser.on_records_change = self.save_soon
        self.on_browser(browser)
        await browser.start()
        browser.tasks.spawn(sweep_idle_tabs(browser, self.settings.tab_idle_timeout_ms / 1000))
        return browser

    def _handoff_changed(self, handoff: Handoff) -> None:
        self.feed.publish(
            "handoff", handoffId=handoff.id, status=handoff.status, target=handoff.target_id, remote=handoff.remote
        )

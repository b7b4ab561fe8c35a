"""The daemon's state, which outlives any one connection to the browser."""

import asyncio
from collections.abc import Callable

from cdp_proxy.browser.identity import profile_path
from cdp_proxy.browser.idle import close_agent_tabs, sweep_idle_tabs
from cdp_proxy.browser.records import Records
from cdp_proxy.browser.tabs import Browser
from cdp_proxy.connection.connector import Connector
from cdp_proxy.connection.link import Link
from cdp_proxy.errors import Maintenance, Paused
from cdp_proxy.operations.feed import Feed
from cdp_proxy.operations.files import OutputFiles
from cdp_proxy.readiness.handoffs import Handoff, Handoffs
from cdp_proxy.readiness.inspection import Inspector
from discovery.settings import Settings
from discovery.source import BrowserSource


class Service:
    def __init__(self, settings: Settings, source: BrowserSource) -> None:
        self.settings = settings
        self.records: Records = {}
        self.feed = Feed()
        self.files = OutputFiles()
        self.inspector = Inspector(settings.challenge_enabled, settings.challenge_min_score)
        self.handoffs = Handoffs(settings, self.inspector, self._handoff_changed)
        self.connector = Connector(source, self._prepare)
        self.connector.on_change = lambda: self.feed.publish("connection", state=self.connector.state)
        self.paused_by: set[str] = set()  # "local", "remote": each lifts only a pause it may lift
        self.stopping = asyncio.Event()
        self.active_requests = 0
        self.relay_status: dict[str, str] | None = None
        self.on_browser: Callable[[Browser], object] = lambda _: None  # at each connection, before it is used

    @property
    def managed_tabs(self) -> int:
        return sum(record.managed for record in self.records.values())

    def set_paused(self, paused: bool, by: str = "local") -> None:
        if paused:
            self.paused_by.add(by)
        else:
            self.paused_by -= {by, "remote"}
        self.feed.publish("pause", paused=bool(self.paused_by))

    def require_running(self, pausable: bool = True) -> None:
        if self.stopping.is_set():
            raise Maintenance("The daemon is stopping.")
        if pausable and self.paused_by:
            raise Paused("The person has paused all agents.")

    async def close(self) -> None:
        self.stopping.set()
        if browser := self.connector.context:
            await close_agent_tabs(browser)
        self.connector.close()
        await asyncio.to_thread(self.connector.source.close)

    async def _prepare(self, link: Link, port: int) -> Browser:
        source = self.connector.source
        launched = source.browser is not None and source.browser.source == "launched"
        verified = launched or source.verify(await profile_path(link))
        browser = Browser(link, port, self.settings.port, self.records)
        browser.verified = verified
        browser.on_front = self.handoffs.person_took
        self.on_browser(browser)
        await browser.start()
        browser.tasks.spawn(sweep_idle_tabs(browser, self.settings.tab_idle_timeout_ms / 1000))
        return browser

    def _handoff_changed(self, handoff: Handoff) -> None:
        self.feed.publish(
            "handoff",
            handoffId=handoff.id,
            status=handoff.status,
            target=handoff.target_id,
            remote=handoff.remote,
        )

"""The daemon's state, which outlives any one connection to the browser."""

import asyncio
from collections.abc import Callable
from typing import Literal

from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.tabs.browser import Browser
from cdp_proxy.browser.tabs.downloads import follow_downloads
from cdp_proxy.browser.tabs.idle import close_agent_tabs, sweep_idle_tabs
from cdp_proxy.browser.tabs.popups import adopt_popups
from cdp_proxy.browser.tabs.profile import profile_path
from cdp_proxy.connection.connector import Connector
from cdp_proxy.connection.session import Connection
from cdp_proxy.dispatch.feed import Feed
from cdp_proxy.dispatch.files import OutputFiles
from cdp_proxy.errors import Forbidden, Maintenance, Paused
from cdp_proxy.readiness.handoffs import Handoff, Handoffs
from cdp_proxy.readiness.inspection import Inspector
from discovery.settings import Settings
from discovery.source import BrowserSource


class Service:
    def __init__(self, settings: Settings, source: BrowserSource) -> None:
        self.settings = settings
        self.records: dict[str, TabRecord] = {}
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
        return sum(record.ownership.managed for record in self.records.values())

    def set_paused(self, paused: bool, by: Literal["local", "remote"]) -> None:
        if paused:
            self.paused_by.add(by)
        elif by == "remote" and "local" in self.paused_by:
            raise Forbidden("The person paused agents on that machine, and only they can resume.")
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

    async def _prepare(self, connection: Connection, port: int) -> Browser:
        source = self.connector.source
        launched = source.browser is not None and source.browser.source == "launched"
        verified = launched or source.verify(await profile_path(connection))
        browser = Browser(connection, port, self.settings.port, self.records)
        browser.verified = verified
        adopt_popups(browser)
        follow_downloads(browser)
        browser.on_front = self.handoffs.person_took
        self.on_browser(browser)
        await browser.start()
        browser.tasks.spawn(sweep_idle_tabs(browser, self.settings.tab_idle_timeout_ms / 1000))
        return browser

    def _handoff_changed(self, handoff: Handoff) -> None:
        self.feed.publish(
            "handoff", handoffId=handoff.id, status=handoff.status, target=handoff.target_id, remote=handoff.remote
        )

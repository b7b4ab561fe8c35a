"""Who is asking, and what the dispatcher has found for the handler."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from time import monotonic

from cdp_proxy.browser.locate.locator import Locator
from cdp_proxy.browser.page.frames import Frame
from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.browser.policy.addresses import Confinement
from cdp_proxy.browser.tabs.browser import Browser
from cdp_proxy.dispatch.service import Service
from cdp_proxy.errors import Forbidden, TabOwned
from cdp_proxy.json_codec import Json
from cdp_proxy.readiness.inspection import PageState
from cdp_proxy.timeouts import REPLY_RESERVE


@dataclass(frozen=True)
class Caller:
    confinement: Confinement | None = None  # set for callers on other machines
    is_person: bool = False  # the dashboard's own controls, which work while agents are paused
    acts_again: bool = False  # the next step is an action on the same tab, and reports for both
    emit: Callable[[Json], Awaitable[None]] | None = None  # takes the lines of a reply as they are ready

    def may_see(self, record: TabRecord | None) -> bool:
        return self.confinement is None or (record is not None and record.confinement is not None)

    def require_access(self, record: TabRecord | None, agent: str | None) -> None:
        if not self.may_see(record):
            raise Forbidden("A remote caller may use only tabs that were opened through the relay.")
        if record and record.agent and agent and agent != record.agent:
            raise TabOwned(f"This tab belongs to the agent {record.agent!r}.")


class Call:
    """`browser`, `tab` and `frame` are set as far as the operation `needs`."""

    browser: Browser
    tab: Tab
    frame: Frame

    def __init__(self, service: Service, caller: Caller, seconds: float) -> None:
        self.service, self.caller = service, caller
        self.began = monotonic()
        self.deadline = self.began + seconds
        self.error_details: Json = {}  # added to any error that ends the call
        self.tabs_in_use: list[Tab] = []

    @property
    def seconds_left(self) -> float:
        return self.deadline - monotonic()

    @property
    def wait_budget(self) -> float:
        """How long a handler can still wait, and yet answer in time."""
        return self.seconds_left - min(REPLY_RESERVE, (self.deadline - self.began) / 4)

    def use(self, tab: Tab) -> None:
        """Keeps the tab awake, and from being closed as idle, until the call ends."""
        self.tab, self.frame = tab, tab.frames.main
        self.tabs_in_use.append(tab)
        tab.record.active_calls += 1
        tab.foreground.awake.acquire()
        tab.interceptor.loads.clear()

    def end(self) -> None:
        for tab in self.tabs_in_use:
            tab.record.active_calls -= 1
            tab.record.last_used = monotonic()
            tab.foreground.awake.release()
            self.service.save_soon()

    def locator(self, selector: str) -> Locator:
        return Locator(self.tab, self.frame, selector, self.deadline)

    async def inspect(self) -> PageState:
        return await self.service.inspector.inspect(self.frame)

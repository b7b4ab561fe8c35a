"""Who is asking, and what the dispatcher has found for the handler."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from time import monotonic

from cdp_proxy.browser.actionable import Search
from cdp_proxy.browser.addresses import Confinement
from cdp_proxy.browser.frames import Frame
from cdp_proxy.browser.records import TabRecord
from cdp_proxy.browser.tab import Tab
from cdp_proxy.browser.tabs import Browser
from cdp_proxy.connection.link import Json
from cdp_proxy.errors import Forbidden, TabOwned
from cdp_proxy.operations.service import Service
from cdp_proxy.readiness.inspection import PageState

_TIME_TO_ANSWER = 0.5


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
    def patience(self) -> float:
        """How long a handler can still wait, and yet answer in time."""
        return self.seconds_left - min(_TIME_TO_ANSWER, (self.deadline - self.began) / 4)

    def use(self, tab: Tab) -> None:
        """Keeps the tab awake, and from being closed as idle, until the call ends."""
        self.tab, self.frame = tab, tab.frames.main
        self.tabs_in_use.append(tab)
        tab.record.active_calls += 1
        tab.presence.awake.acquire()
        tab.gate.loads.clear()

    def end(self) -> None:
        for tab in self.tabs_in_use:
            tab.record.active_calls -= 1
            tab.record.last_used = monotonic()
            tab.presence.awake.release()

    def search(self, locator: str) -> Search:
        return Search(self.tab, self.frame, locator, self.deadline)

    async def look(self) -> PageState:
        return await self.service.inspector.look(self.frame)

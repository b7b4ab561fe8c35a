"""Waits until an element can take an action, and otherwise says why it cannot."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from time import monotonic

from cdp_proxy.browser.frames import Frame
from cdp_proxy.browser.locators import Element, locate
from cdp_proxy.browser.tab import Tab
from cdp_proxy.connection.link import Json
from cdp_proxy.errors import Covered, DocumentGone, NotActionable, NotFound, ProxyError, StaleRef

PATIENCE = 2.0
TWO_FRAMES = 0.034
_TIME_TO_ANSWER = 0.25


def problem_error(answer: Json | None) -> ProxyError:
    """Page scripts answer null for an element that has gone, and `{problem}` for one that is not ready."""
    if answer is None:
        return StaleRef("The element left the page while it was being used.")
    kind = Covered if answer.get("covered") else NotFound if answer.get("missing") else NotActionable
    return kind(answer["problem"], next=answer["next"]) if answer.get("next") else kind(answer["problem"])


@dataclass
class Search:
    """A locator as one call uses it. Its waits end in time for the call to name the cause."""

    tab: Tab
    root: Frame
    locator: str
    deadline: float
    _gives_up_at: float = field(default=0, init=False)

    @property
    def patience(self) -> float:
        return max(min(PATIENCE, self.deadline - monotonic() - _TIME_TO_ANSWER), 0)

    @property
    def out_of_time(self) -> bool:
        return monotonic() >= self._gives_up_at

    async def find(self) -> Element:
        return await locate(self.tab, self.locator, wait=self.patience, root=self.root)

    async def until_ready(self, check: Callable[[Element], Awaitable[Json | None]]) -> tuple[Element, Json]:
        """Looks the locator up afresh each time: frameworks replace elements as they render."""
        element = await self.find()
        self._gives_up_at = self._gives_up_at or monotonic() + self.patience
        while True:
            try:
                answer = await check(element)
            except DocumentGone:
                answer = None
            if answer is not None and "problem" not in answer:
                return element, answer
            if self.out_of_time or (answer and answer.get("final")):
                raise problem_error(answer)
            await self.tab.changed(patience=TWO_FRAMES)
            element = await self.find()

    async def ask(self, function: str, *arguments: object) -> tuple[Element, Json]:
        """`until_ready`, with a page function that takes the element first."""
        return await self.until_ready(lambda element: element.frame.call(function, element.id, *arguments))

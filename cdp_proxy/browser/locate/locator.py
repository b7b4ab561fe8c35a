"""Waits until an element can take an action, and otherwise says why it cannot."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import Concatenate, ParamSpec

from cdp_proxy.browser.locate.search import locate
from cdp_proxy.browser.page.child_frames import register_children
from cdp_proxy.browser.page.frames import Element, Frame, Point
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.errors import Covered, DocumentGone, NotActionable, NotFound, ProxyError, StaleRef
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import ACTIONABLE_TIMEOUT, LOCATOR_REPLY_RESERVE

TWO_FRAMES = 0.034
P = ParamSpec("P")


def problem_error(answer: Json | None) -> ProxyError:
    """Page scripts answer null for an element that has gone, and `{problem}` for one that is not ready."""
    if answer is None:
        return StaleRef("The element left the page while it was being used.")
    kind = Covered if answer.get("covered") else NotFound if answer.get("missing") else NotActionable
    return kind(answer["problem"], next=answer["next"]) if answer.get("next") else kind(answer["problem"])


@dataclass
class Locator:
    """A locator as one call uses it. Its waits end in time for the call to name the cause."""

    tab: Tab
    root: Frame
    selector: str
    deadline: float
    _gives_up_at: float = field(default=0, init=False)

    @property
    def timeout(self) -> float:
        return max(min(ACTIONABLE_TIMEOUT, self.deadline - monotonic() - LOCATOR_REPLY_RESERVE), 0)

    @property
    def out_of_time(self) -> bool:
        return monotonic() >= self._gives_up_at

    async def find(self) -> Element:
        return await locate(self.tab, self.selector, wait=self.timeout, root=self.root)

    async def until_ready(
        self, check: Callable[Concatenate[Element, P], Awaitable[Json | None]], *args: P.args, **kwargs: P.kwargs
    ) -> tuple[Element, Json]:
        """Looks the locator up afresh each time: frameworks replace elements as they render."""
        element = await self.find()
        self._gives_up_at = self._gives_up_at or monotonic() + self.timeout
        while True:
            try:
                answer = await check(element, *args, **kwargs)
            except DocumentGone:
                answer = None
            if answer is not None and "problem" not in answer:
                return element, answer
            if self.out_of_time or (answer and answer.get("final")):
                raise problem_error(answer)
            await self.tab.changed(timeout=TWO_FRAMES)
            element = await self.find()

    async def corners(self) -> list[Point]:
        """Top left and bottom right, in the tab's viewport, once it is scrolled into view."""
        element, box = await self.until_ready(scripts.bounds_of)
        corners = (box["left"], box["top"]), (box["right"], box["bottom"])
        return [await to_tab_viewport(element.frame, corner) for corner in corners]


async def to_tab_viewport(frame: Frame, point: Point) -> Point:
    """A point of a frame, in the tab's viewport."""
    while parent := frame.parent:
        await register_children(parent)
        if (outer := await scripts.point_outside_frame(parent, frame.id, *point)) is None:
            raise problem_error(None)
        frame, point = parent, (outer["x"], outer["y"])
    return point

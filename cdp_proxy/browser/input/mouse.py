"""Real mouse input: hit testing through frames, clicking and hovering."""

import asyncio
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from cdp_proxy.browser.input.input_dispatch import Command, dispatch_confirmed, input_receipt, ready_for_input
from cdp_proxy.browser.input.keys import MODIFIER_BITS, SHORTCUT_MODIFIER
from cdp_proxy.browser.locate.locator import TWO_FRAMES, Locator, problem_error
from cdp_proxy.browser.page.child_frames import register_children
from cdp_proxy.browser.page.frames import Element, Frame, Point
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.errors import BadRequest, DialogOpen, NotActionable, TabClosed
from cdp_proxy.json_codec import Json

Button = Literal["left", "right", "middle"]

_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}
_BACKGROUND_TAB_KEY = MODIFIER_BITS[SHORTCUT_MODIFIER]


@dataclass(frozen=True)
class ClickPoint:
    frame: Frame
    local: Point  # in the viewport of the frame's session, where input is sent
    top: Point  # in the tab's viewport
    facts: Json

    @property
    def place(self) -> Json:
        return {"x": round(self.top[0]), "y": round(self.top[1])}


def mouse_event(kind: str, point: Point, **params: object) -> Command:
    return "Input.dispatchMouseEvent", {"type": kind, "x": point[0], "y": point[1], **params}


def _click_events(point: Point, button: Button, count: int, opens_tab: bool) -> list[Command]:
    """With the modifier, a link's new tab opens behind the person's. Other clicks would be changed by it."""
    keys = {"button": button, "modifiers": _BACKGROUND_TAB_KEY if opens_tab and button == "left" else 0}
    events = [mouse_event("mouseMoved", point)]
    for number in range(1, count + 1):
        events.append(mouse_event("mousePressed", point, clickCount=number, buttons=_BUTTON_BITS[button], **keys))
        events.append(mouse_event("mouseReleased", point, clickCount=number, **keys))
    return events


class _PointFinder:
    """Hit-tests until the element is at the same place twice, unless nothing could be moving it."""

    def __init__(self, locator: Locator, kind: str, receipts: contextlib.ExitStack) -> None:
        self._locator, self._kind, self._receipts = locator, kind, receipts
        self._last: Point | None = None
        self._recentre = False

    async def find(self) -> ClickPoint:
        element, facts = await self._locator.until_ready(self._hit_test)
        return ClickPoint(element.frame, facts["local"], facts["top"], facts)

    async def _hit_test(self, element: Element) -> Json | None:
        frame = element.frame
        await ready_for_input(self._locator.tab, frame)
        self._receipts.enter_context(input_receipt(frame))
        facts = await scripts.find_click_point(element, self._kind, self._recentre)
        if facts is None or "problem" in facts:
            return facts
        self._recentre = False
        top = local = (facts["x"], facts["y"])
        motions = {facts["motion"]}
        while parent := frame.parent:
            await register_children(parent)
            outer = await scripts.hit_test_frame(parent, frame.id, *top)
            if "problem" in outer:
                self._recentre = True
                return outer
            if local is top and parent.session is frame.session:
                local = top = (outer["x"], outer["y"])
            else:
                top = (outer["x"], outer["y"])
            motions.add(outer["motion"])
            frame = parent
        still = motions == {"none"} or ("animated" not in motions and top == self._last)
        self._last = top
        if still or self._locator.out_of_time:  # one that never rests is tried, and the input receipt decides
            return facts | {"local": local, "top": top}
        await asyncio.sleep(TWO_FRAMES / 2 if "animated" in motions else TWO_FRAMES)
        return await self._hit_test(element)


@contextlib.contextmanager
def finding_point(locator: Locator, kind: str) -> Iterator[_PointFinder]:
    with contextlib.ExitStack() as receipts:
        yield _PointFinder(locator, kind, receipts)


async def _point_at(locator: Locator, kind: str, button: Button = "left", count: int = 0) -> ClickPoint:
    with finding_point(locator, kind) as finder:
        while True:
            point = await finder.find()
            events = _click_events(point.local, button, count, point.facts["opensTab"])
            if await dispatch_confirmed(locator.tab, point.frame, events, point.facts["confirmable"]):
                return point
            if locator.out_of_time:
                raise NotActionable("The element moves, or is covered, whenever the mouse reaches it.")


async def click(locator: Locator, button: Button = "left", count: int = 1) -> ClickPoint:
    return await _point_at(locator, "press", button, count)


async def hover(locator: Locator) -> ClickPoint:
    return await _point_at(locator, "move")


async def script_click(locator: Locator) -> Json:
    element, facts = await locator.until_ready(scripts.prepare_script_click)
    locator.tab.check()
    with contextlib.suppress(DialogOpen, TabClosed):
        if not await scripts.script_click(element):
            raise problem_error(None)
    return facts


async def click_point(tab: Tab, frame: Frame, point: Point) -> list[Frame]:
    """Clicks a point of the frame's viewport. Returns the frames that it entered on the way down."""
    entered: list[Frame] = []
    local = point
    while True:
        await register_children(frame)
        await ready_for_input(tab, frame)
        with input_receipt(frame):
            found = await scripts.hit_test_point(frame, [child.id for child in frame.children], *point)
            if "viewport" in found:
                raise outside_viewport(point, found["viewport"])
            inner = found.get("inner")
            child = inner and tab.frames.get(inner["frameId"])
            if not inner or not child:
                events = _click_events(local, "left", 1, found.get("opensTab", False))
                await dispatch_confirmed(tab, frame, events, found.get("confirmable", False))
                return entered
        frame, point = child, (inner["x"], inner["y"])
        local = point if frame.cross_process else local
        entered.append(frame)


def outside_viewport(point: Point, viewport: list[int]) -> BadRequest:
    return BadRequest(f"({point[0]:g}, {point[1]:g}) is outside the {viewport[0]}x{viewport[1]} viewport.")

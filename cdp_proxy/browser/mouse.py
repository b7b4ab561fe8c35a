"""Real mouse input: aiming through frames, clicking and hovering."""

import asyncio
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from cdp_proxy.browser.actionable import TWO_FRAMES, Search, problem_error
from cdp_proxy.browser.delivery import Command, deliver, ready_for_input, witness_in
from cdp_proxy.browser.frames import Frame
from cdp_proxy.browser.keys import MODIFIER_BITS, SHORTCUT_MODIFIER
from cdp_proxy.browser.locators import Element
from cdp_proxy.browser.tab import Tab
from cdp_proxy.connection.link import Json
from cdp_proxy.errors import BadRequest, DialogOpen, NotActionable, TabClosed

Button = Literal["left", "right", "middle"]
Point = tuple[float, float]

_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}
_BACKGROUND_TAB_KEY = MODIFIER_BITS[SHORTCUT_MODIFIER]


@dataclass(frozen=True)
class Aim:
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
        events.append(
            mouse_event("mousePressed", point, clickCount=number, buttons=_BUTTON_BITS[button], **keys)
        )
        events.append(mouse_event("mouseReleased", point, clickCount=number, **keys))
    return events


class _Aimer:
    """Aims again until the element is at the same place twice, unless nothing could be moving it."""

    def __init__(self, search: Search, kind: str, witnesses: contextlib.ExitStack) -> None:
        self._search, self._kind, self._witnesses = search, kind, witnesses
        self._last: Point | None = None
        self._recentre = False

    async def aim(self) -> Aim:
        element, facts = await self._search.until_ready(self._look)
        return Aim(element.frame, facts["local"], facts["top"], facts)

    async def _look(self, element: Element) -> Json | None:
        frame = element.frame
        await ready_for_input(self._search.tab, frame)
        self._witnesses.enter_context(witness_in(frame))
        facts: Json | None = await frame.call("aimAt", element.id, self._kind, self._recentre)
        if facts is None or "problem" in facts:
            return facts
        self._recentre = False
        top = local = (facts["x"], facts["y"])
        motions = {facts["motion"]}
        while parent := frame.parent:
            await parent.register_children()
            outer: Json = await parent.call("aimThroughFrame", frame.id, *top)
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
        if still or self._search.out_of_time:  # one that never rests is tried, and the witness decides
            return facts | {"local": local, "top": top}
        await asyncio.sleep(TWO_FRAMES / 2 if "animated" in motions else TWO_FRAMES)
        return await self._look(element)


@contextlib.contextmanager
def aiming(search: Search, kind: str) -> Iterator[_Aimer]:
    with contextlib.ExitStack() as witnesses:
        yield _Aimer(search, kind, witnesses)


async def _land(search: Search, kind: str, button: Button = "left", count: int = 0) -> Aim:
    with aiming(search, kind) as aimer:
        while True:
            aim = await aimer.aim()
            events = _click_events(aim.local, button, count, aim.facts["opensTab"])
            if await deliver(search.tab, aim.frame, events, aim.facts["witnessed"]):
                return aim
            if search.out_of_time:
                raise NotActionable("The element moves, or is covered, whenever the mouse reaches it.")


async def click(search: Search, button: Button = "left", count: int = 1) -> Aim:
    return await _land(search, "press", button, count)


async def hover(search: Search) -> Aim:
    return await _land(search, "move")


async def script_click(search: Search) -> Json:
    element, facts = await search.ask("prepareScriptClick")
    search.tab.check()
    with contextlib.suppress(DialogOpen, TabClosed):
        if not await element.frame.call("scriptClick", element.id):
            raise problem_error(None)
    return facts


async def click_point(tab: Tab, frame: Frame, point: Point) -> list[Frame]:
    """Clicks a point of the frame's viewport. Returns the frames that it entered on the way down."""
    entered: list[Frame] = []
    local = point
    while True:
        await frame.register_children()
        await ready_for_input(tab, frame)
        with witness_in(frame):
            found = await frame.call("aimAtPoint", [child.id for child in frame.children], *point)
            if "viewport" in found:
                raise outside_viewport(point, found["viewport"])
            inner = found.get("inner")
            child = inner and tab.frames.get(inner["frameId"])
            if not child:
                events = _click_events(local, "left", 1, found.get("opensTab", False))
                await deliver(tab, frame, events, found.get("witnessed", False))
                return entered
        frame, point = child, (inner["x"], inner["y"])
        local = point if frame.cross_process else local
        entered.append(frame)


async def outwards(frame: Frame, point: Point) -> Point:
    """A point of a frame, in the tab's viewport."""
    while parent := frame.parent:
        await parent.register_children()
        if (outer := await parent.call("pointOutsideFrame", frame.id, *point)) is None:
            raise problem_error(None)
        frame, point = parent, (outer["x"], outer["y"])
    return point


def outside_viewport(point: Point, viewport: list[int]) -> BadRequest:
    return BadRequest(f"({point[0]:g}, {point[1]:g}) is outside the {viewport[0]}x{viewport[1]} viewport.")

"""Real mouse input: aiming through frames, clicking, hovering and dragging."""

import asyncio
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from cdp_proxy.browser.actionable import TWO_FRAMES, Search, problem_error
from cdp_proxy.browser.delivery import Command, deliver, ready_for_input, send_input, witness_in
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
_DRAG_STEPS = 6


@dataclass(frozen=True)
class Aim:
    frame: Frame
    local: Point  # in the viewport of the frame's session, where input is sent
    top: Point  # in the tab's viewport
    facts: Json

    @property
    def place(self) -> Json:
        return {"x": round(self.top[0]), "y": round(self.top[1])}


def _event(kind: str, point: Point, **params: object) -> Command:
    return "Input.dispatchMouseEvent", {"type": kind, "x": point[0], "y": point[1], **params}


def _click_events(point: Point, button: Button, count: int, opens_tab: bool) -> list[Command]:
    """With the modifier, a link's new tab opens behind the person's. Other clicks would be changed by it."""
    keys = {"button": button, "modifiers": _BACKGROUND_TAB_KEY if opens_tab and button == "left" else 0}
    events = [_event("mouseMoved", point)]
    for number in range(1, count + 1):
        events.append(_event("mousePressed", point, clickCount=number, buttons=_BUTTON_BITS[button], **keys))
        events.append(_event("mouseReleased", point, clickCount=number, **keys))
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
def _aiming(search: Search, kind: str) -> Iterator[_Aimer]:
    with contextlib.ExitStack() as witnesses:
        yield _Aimer(search, kind, witnesses)


async def _land(search: Search, kind: str, button: Button = "left", count: int = 0) -> Aim:
    with _aiming(search, kind) as aimer:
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
                raise _outside(point, found["viewport"])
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


async def drag(tab: Tab, start: Search | Point, end: Search | Point) -> tuple[Point, Point]:
    """The button is released however this ends."""
    main = tab.frames.main
    await ready_for_input(tab, main)
    await _destination(tab, end)  # a wrong one is found out before anything is pressed
    if isinstance(start, Search):
        with _aiming(start, "press") as aimer:
            aim = await aimer.aim()
        origin = aim.top
    else:
        origin = await _destination(tab, start)
    held = {"button": "left", "buttons": 1}
    at = origin

    async def move_to(point: Point) -> None:
        nonlocal at
        at = point
        if not await send_input(tab, tab.session, [_event("mouseMoved", point, **held)]):
            tab.check()

    try:
        await send_input(
            tab, tab.session, [_event("mouseMoved", at), _event("mousePressed", at, clickCount=1, **held)]
        )
        goal = await _destination(tab, end)
        for step in range(1, _DRAG_STEPS + 1):
            share = step / _DRAG_STEPS
            await move_to(
                (origin[0] + (goal[0] - origin[0]) * share, origin[1] + (goal[1] - origin[1]) * share)
            )
        await move_to(goal)  # a drop target takes the drop only after a second move over it
    except BaseException:
        method, params = _event("mouseReleased", at, button="left", clickCount=1)
        tab.session.post("Input.cancelDragging")
        tab.session.post(method, **params)
        raise
    await send_input(tab, tab.session, [_event("mouseReleased", at, button="left", clickCount=1)])
    return origin, goal


async def _destination(tab: Tab, place: Search | Point) -> Point:
    if isinstance(place, Search):
        element, box = await place.ask("boundsOf")
        return await outwards(
            element.frame, ((box["left"] + box["right"]) / 2, (box["top"] + box["bottom"]) / 2)
        )
    viewport = await tab.frames.main.call("viewportSize")
    if not (0 <= place[0] < viewport[0] and 0 <= place[1] < viewport[1]):
        raise _outside(place, viewport)
    return place


def _outside(point: Point, viewport: list[int]) -> BadRequest:
    return BadRequest(f"({point[0]:g}, {point[1]:g}) is outside the {viewport[0]}x{viewport[1]} viewport.")

"""Drags with the real mouse, at a pace that pages can follow."""

import asyncio
import contextlib
import math

from cdp_proxy.browser.input.input_dispatch import ready_for_input, send_input
from cdp_proxy.browser.input.mouse import finding_point, mouse_event, outside_viewport
from cdp_proxy.browser.locate.locator import TWO_FRAMES, Locator, to_tab_viewport
from cdp_proxy.browser.page.frames import Frame, Point
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.errors import DialogOpen, DocumentGone, NotActionable, TabClosed
from cdp_proxy.timeouts import DRAG_END_TIMEOUT

_STEPS = 8
_FIRST_MOVES = (3, 6, 12)  # px; a drag begins only past a threshold
_DWELL = 0.06  # sortable lists look at the pointer on a timer, and not while their items slide
_DWELL_MOVES = 5
_HELD = {"button": "left", "buttons": 1}


async def drag(tab: Tab, start: Locator | Point, end: Locator | Point) -> tuple[Point, Point]:
    frame = tab.frames.main
    await ready_for_input(tab, frame)
    heading = await _place(tab, end)  # a wrong or covered one is found out before anything is pressed
    if isinstance(start, Locator):
        with finding_point(start, "press") as finder:
            found = await finder.find()
        frame, origin = found.frame, found.top
    else:
        origin = await _place(tab, start)
    await scripts.watch_drag(frame)
    changes = tab.frames.changes
    try:
        goal = await _carry(tab, origin, heading, end)
        # Some lists reorder as the pointer passes, and take no drop.
        if await _was_refused(frame) and tab.frames.changes == changes:
            raise NotActionable("It was dragged there, but nothing at that place takes the drop.")
    finally:
        scripts.stop_watching_drag(frame)
    return origin, goal


async def _carry(tab: Tab, origin: Point, heading: Point, end: Locator | Point) -> Point:
    """The button is released however this ends."""
    at = origin

    async def move_to(point: Point, pause: float) -> None:
        nonlocal at
        at = point
        if not await send_input(tab, tab.session, [mouse_event("mouseMoved", point, **_HELD)]):
            tab.check()
        await asyncio.sleep(pause)

    try:
        press = mouse_event("mousePressed", at, clickCount=1, **_HELD)
        await send_input(tab, tab.session, [mouse_event("mouseMoved", at), press])
        # The drag must begin before any scrolling takes its source from under the pointer.
        angle = math.atan2(heading[1] - origin[1], heading[0] - origin[0])
        for length in _FIRST_MOVES:
            nearby = (origin[0] + length * math.cos(angle), origin[1] + length * math.sin(angle))
            await move_to(nearby, TWO_FRAMES / 2)
        goal = await _place(tab, end, mid_drag=True)
        for left in range(_STEPS, 0, -1):
            await move_to((at[0] + (goal[0] - at[0]) / left, at[1] + (goal[1] - at[1]) / left), TWO_FRAMES)
        for _ in range(_DWELL_MOVES):
            await move_to(goal, _DWELL)
    except BaseException:
        method, params = mouse_event("mouseReleased", at, button="left", clickCount=1)
        tab.session.post("Input.cancelDragging")
        tab.session.post(method, **params)
        raise
    await send_input(tab, tab.session, [mouse_event("mouseReleased", at, button="left", clickCount=1)])
    return goal


async def _was_refused(frame: Frame) -> bool:
    with contextlib.suppress(DialogOpen, DocumentGone, TabClosed, TimeoutError):
        async with asyncio.timeout(DRAG_END_TIMEOUT):
            return await scripts.was_drop_refused(frame)
    return False


async def _place(tab: Tab, place: Locator | Point, mid_drag: bool = False) -> Point:
    if isinstance(place, Locator):
        element, point = await place.until_ready(scripts.find_drop_point, mid_drag)
        return await to_tab_viewport(element.frame, (point["x"], point["y"]))
    viewport = await scripts.viewport_size(tab.frames.main)
    if not (0 <= place[0] < viewport[0] and 0 <= place[1] < viewport[1]):
        raise outside_viewport(place, viewport)
    return place

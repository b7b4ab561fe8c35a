"""Operations of the mouse."""

import asyncio
from typing import Literal

from pydantic import Field

from cdp_proxy.browser.input import dragging, mouse
from cdp_proxy.browser.locate.locator import problem_error
from cdp_proxy.browser.page.child_frames import register_children
from cdp_proxy.browser.page.frames import Element, Point
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import LONGEST_WAIT_MS, Needs, TabParams, operation
from cdp_proxy.json_codec import Json
from cdp_proxy.operations.acting import LOCATOR, ActionParams, act
from cdp_proxy.timeouts import SCROLL_REPLY_RESERVE


class ElementParams(ActionParams):
    locator: str = Field(description=LOCATOR)


class ClickAtParams(ElementParams):
    button: mouse.Button = Field("left", description="The mouse button.")
    count: int = Field(1, ge=1, le=3, description="2 for a double click.")


def _hit(point: mouse.ClickPoint) -> Json:
    return {"tag": point.facts["tag"], "text": point.facts["text"], **point.place}


@operation("clickAt", Needs.FRAME, body="locator", reports_wall=True)
async def click_at(call: Call, params: ClickAtParams) -> Json:
    """Clicks an element with the real mouse, once it is in view, stable, enabled and uncovered."""

    async def perform() -> Json:
        return {"clicked": True, **_hit(await mouse.click(call.locator(params.locator), params.button, params.count))}

    return await act(call, params, perform)


@operation("click", Needs.FRAME, body="locator", reports_wall=True)
async def click(call: Call, params: ElementParams) -> Json:
    """Clicks an element by script, even a hidden or covered one. Pages that want a real click need `clickAt`."""

    async def perform() -> Json:
        return {"clicked": True, **await mouse.script_click(call.locator(params.locator))}

    return await act(call, params, perform)


class PointParams(ActionParams):
    x: float = Field(ge=0, le=1e6, description="CSS pixels from the viewport's left edge.")
    y: float = Field(ge=0, le=1e6, description="CSS pixels from the viewport's top edge.")


@operation("clickXY", Needs.FRAME, reports_wall=True)
async def click_xy(call: Call, params: PointParams) -> Json:
    """Clicks a point of the viewport with the real mouse, descending into frames."""

    async def perform() -> Json:
        entered = await mouse.click_point(call.tab, call.frame, (params.x, params.y))
        x, y = (int(each) if each.is_integer() else each for each in (params.x, params.y))
        reply = {"clicked": True, "x": x, "y": y}
        if not entered:
            return reply
        return reply | {"frameId": entered[-1].id, "crossProcess": entered[-1].cross_process, "depth": len(entered)}

    return await act(call, params, perform)


@operation("hover", Needs.FRAME, body="locator", reports_wall=True)
async def hover(call: Call, params: ElementParams) -> Json:
    """Moves the real mouse onto an element."""

    async def perform() -> Json:
        return {"hovered": True, **_hit(await mouse.hover(call.locator(params.locator)))}

    return await act(call, params, perform)


class DragParams(ActionParams):
    start: str | Point = Field(alias="from", description="A locator, or [x, y].")
    to: str | Point = Field(description="A locator, or [x, y].")


@operation("drag", Needs.PAGE, body=("from", "to"), reports_wall=True)
async def drag(call: Call, params: DragParams) -> Json:
    """Presses the real mouse at one place and releases it at another."""

    async def perform() -> Json:
        places = [call.locator(each) if isinstance(each, str) else each for each in (params.start, params.to)]
        start, end = ([round(x), round(y)] for x, y in await dragging.drag(call.tab, *places))
        return {"dragged": True, "from": start, "to": end}

    return await act(call, params, perform)


class ScrollParams(TabParams):
    y: float = Field(3000, ge=-1e9, le=1e9, description="Pixels to go up or down.")
    direction: Literal["down", "up", "top", "bottom"] = Field("down", description="Which way.")
    wait_ms: int = Field(800, ge=0, le=LONGEST_WAIT_MS, description="How long to wait for lazy content afterwards.")
    within: str | None = Field(None, description="Locator of a panel to scroll in place of the page.")


@operation("scroll", Needs.FRAME, reports_wall=True)
async def scroll(call: Call, params: ScrollParams) -> Json:
    """Scrolls the page, or its main panel if the window cannot scroll, then waits for lazy content."""
    tab = call.tab
    distance = abs(params.y) if params.direction == "up" else params.y
    async with tab.input_lock:
        with tab.foreground.painting.held():
            element = await call.locator(params.within).find() if params.within else None
            frame, within_id = (element.frame, element.id) if element else (call.frame, None)
            while True:
                await register_children(frame)
                if (scroller := await scripts.find_scroller(frame, within_id)) is None:
                    raise problem_error(None)
                if (child := tab.frames.get(scroller["frameId"])) is None:
                    break
                frame, within_id = child, None
            moved = await scripts.scroll_element(Element(frame, scroller["id"]), params.direction, distance)
            await asyncio.sleep(min(params.wait_ms / 1000, call.seconds_left - SCROLL_REPLY_RESERVE))
            position = await scripts.scroll_position(Element(frame, scroller["id"]))
    if not moved:
        words = "did not scroll: nothing lies further that way"
    elif params.direction in ("top", "bottom"):
        words = f"scrolled to {params.direction}"
    else:
        words = f"scrolled {'down' if moved > 0 else 'up'} {abs(moved)}px"
    return {"value": words, **position}

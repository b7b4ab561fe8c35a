"""Screenshots and PDFs."""

import base64
import math
from collections.abc import Awaitable, Callable

from cdp_proxy.browser.page.frames import Point
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.errors import BadRequest, Forbidden
from cdp_proxy.json_codec import Json

MAX_SIDE = 65_000  # JPEG's own limit
MAX_PIXELS = 120_000_000
_PDF_CHUNK = 4 << 20
Corners = Callable[[], Awaitable[list[Point]]]  # scrolls to an element, and gives two opposite corners of it


async def screenshot(tab: Tab, image_format: str, quality: int, full: bool, within: Corners | None) -> bytes:
    _require_all_frames_usable(tab)
    options: Json = {"quality": quality} if image_format == "jpeg" else {"optimizeForSpeed": True}
    with tab.foreground.painting.held():
        async with tab.capture_lock:
            if within or full:
                options |= await _region(tab, within)
            reply = await tab.session.send("Page.captureScreenshot", format=image_format, **options)
    return base64.b64decode(reply["data"])


async def thumbnail_image(tab: Tab) -> bytes:
    """A rough JPEG that nobody waits behind. It is not scaled, as that would resize the page for a moment."""
    async with tab.capture_lock:  # only to let a capture that has resized the page end
        tab.check()
    tab.frames.main.require_usable()
    _require_all_frames_usable(tab)
    with tab.foreground.painting.held():
        reply = await tab.session.send("Page.captureScreenshot", format="jpeg", quality=40)
    tab.check()
    return base64.b64decode(reply["data"])


async def pdf(tab: Tab) -> bytes:
    _require_all_frames_usable(tab)
    async with tab.capture_lock:
        printed = await tab.session.send("Page.printToPDF", printBackground=True, transferMode="ReturnAsStream")
    chunks = []
    try:
        while True:
            read = await tab.session.send("IO.read", handle=printed["stream"], size=_PDF_CHUNK)
            chunks.append(base64.b64decode(read["data"]) if read.get("base64Encoded") else read["data"].encode())
            if read["eof"]:
                return b"".join(chunks)
    finally:
        tab.session.post("IO.close", handle=printed["stream"])


def _require_all_frames_usable(tab: Tab) -> None:
    for frame in tab.frames:
        if not frame.document.unreachable and tab.record.confinement and (refusal := frame.refusal):
            raise Forbidden(refusal)


async def _region(tab: Tab, within: Corners | None) -> Json:
    corners = await within() if within else []
    metrics = await tab.session.send("Page.getLayoutMetrics")
    view, content = metrics["cssVisualViewport"], metrics["cssContentSize"]
    if corners:
        (left, right), (top, bottom) = (sorted(axis) for axis in zip(*corners, strict=True))
        beyond = left < 0 or top < 0 or right > view["clientWidth"] or bottom > view["clientHeight"]
        x, y, width, height = left + view["pageX"], top + view["pageY"], right - left, bottom - top
    else:
        x, y, width, height, beyond = 0, 0, content["width"], content["height"], True
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise BadRequest(
            f"{width:.0f}x{height:.0f} px is past the limit of {MAX_SIDE} a side and {MAX_PIXELS} in all.",
            next="Use /pdf, within=, or scroll and take several.",
        )
    zoom = view.get("zoom", 1)
    clip = {"x": x * zoom, "y": y * zoom, "width": math.ceil(width * zoom), "height": math.ceil(height * zoom)}
    return {"clip": clip | {"scale": 1}, "captureBeyondViewport": beyond}

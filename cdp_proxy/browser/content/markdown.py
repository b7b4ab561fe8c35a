"""A tab's page as Markdown, with each frame's text in its place."""

import asyncio
import re
from dataclasses import dataclass, replace
from typing import Literal

from cdp_proxy.browser.page.child_frames import register_children
from cdp_proxy.browser.page.frames import Element, Frame
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.errors import ProxyError, StaleRef
from cdp_proxy.timeouts import FRAME_READ_TIMEOUT

Scope = Literal["main", "page"]

_FRAME_SLOT = re.compile(r"^([^\0\n]*)\0(\w+) ([^\0]*)\0", re.MULTILINE)


@dataclass(frozen=True)
class PageContent:
    title: str
    url: str
    body: str
    pending: bool = False
    """The page looks like a shell that still waits for its content."""
    partial: bool = False
    """It has a list that renders only the rows near the view."""
    form: Literal["page", "text", "media"] = "page"
    """Whether `body` is Markdown, the document's own text, or empty as for a PDF or an image."""
    media_type: str = "text/html"


async def read_page(
    tab: Tab, *, scope: Scope = "main", within: Element | None = None, links: bool = True
) -> PageContent:
    if within is None:
        return await _read_frame(tab.frames.main, scope, links, FRAME_READ_TIMEOUT)
    await register_children(within.frame)
    content = await scripts.read_element(within, links)
    if content is None:
        raise StaleRef("The element to read is no longer in the page.")
    part = PageContent(**content, **await scripts.identify_document(tab.frames.main))
    return await _fill_frames(part, within.frame, scope, links, FRAME_READ_TIMEOUT)


async def _read_frame(frame: Frame, scope: Scope, links: bool, timeout: float) -> PageContent:
    await register_children(frame)
    reading = PageContent(**await scripts.read_document(frame, scope, links))
    return await _fill_frames(reading, frame, scope, links, timeout) if reading.form == "page" else reading


async def _fill_frames(reading: PageContent, frame: Frame, scope: Scope, links: bool, timeout: float) -> PageContent:
    if "\0" not in reading.body:
        return reading
    shown = {slot[2]: slot[3] for slot in _FRAME_SLOT.finditer(reading.body)}
    children = [child for child in frame.children if child.id in shown]
    read = await asyncio.gather(*(_read_child(child, scope, links, timeout) for child in children))
    bodies = {child.id: inner.body for child, inner in zip(children, read, strict=True)}
    for frame_id, lazy_address in shown.items():
        if lazy_address and not bodies.get(frame_id):
            bodies[frame_id] = f"[Frame not read, as it loads when scrolled to: {lazy_address}]"
    body = _FRAME_SLOT.sub(lambda slot: _continue_line(slot[1], bodies.get(slot[2], "")), reading.body)
    only_frames = not _FRAME_SLOT.sub(r"\1", reading.body).strip()
    pending = reading.pending or (only_frames and all(inner.pending for inner in read))
    partial = reading.partial or any(inner.partial for inner in read)
    return replace(reading, body=body.strip(), pending=pending, partial=partial)


async def _read_child(frame: Frame, scope: Scope, links: bool, timeout: float) -> PageContent:
    def unread(reason: str) -> PageContent:
        return PageContent("", frame.url, f"[Frame not read, as {reason}: {frame.url}]")

    if not frame.usable:
        return unread("it may not be entered")
    try:
        async with asyncio.timeout(timeout):
            reading = await _read_frame(frame, scope, links, timeout / 2)
    except (TimeoutError, ProxyError):
        return unread("it did not answer")
    if reading.url.startswith("chrome-error:"):
        return unread("it did not load")
    return unread(f"it holds {reading.media_type}") if reading.form == "media" else reading


def _continue_line(start: str, text: str) -> str:
    """Keeps all of `text` inside the list item or quotation that `start` opens."""
    if not re.fullmatch(r"[-\d.> ]*", start):
        return start + " ".join(text.split())
    return start + text.replace("\n", "\n" + re.sub("[^>]", " ", start))

"""Finds the element that a locator means: a ref, `text=`, `label=` or CSS, in any frame."""

import asyncio
import contextlib
import re
from dataclasses import dataclass

from cdp_proxy.browser.locate.near_misses import near_misses
from cdp_proxy.browser.locate.syntax import Query, parse_locator
from cdp_proxy.browser.page.child_frames import ask_child, register_children
from cdp_proxy.browser.page.frames import Element, Frame
from cdp_proxy.browser.page.scripts import Matches, scripts
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.errors import Ambiguous, BadRequest, DocumentGone, NotActionable, NotFound, StaleRef

_LISTED_MATCHES = 10


@dataclass(frozen=True)
class Match:
    element: Element
    rank: int  # lower is better: exact before partial, visible before hidden
    visible: bool


async def locate(tab: Tab, locator: str, *, wait: float, root: Frame) -> Element:
    """Waits for a match. CSS settles for a hidden one, so that the action can say what is wrong with it."""
    query = parse_locator(locator)
    if query.kind == "ref":
        return (await _find_ref(tab, query)).element
    clock = asyncio.get_running_loop().time
    deadline = clock() + wait
    while True:
        matches = await _search(tab, query, wanted=1, root=root)
        if matches or clock() >= deadline:
            break
        await tab.changed()
    if not matches:
        raise await _not_found(tab, query)
    if len(matches) > 1 and query.kind != "css":
        raise await _ambiguous(tab, query, matches)
    return matches[0].element


async def find_all(tab: Tab, locator: str) -> list[Match]:
    """The best matches now, at most 200 a frame. A stale ref has none."""
    query = parse_locator(locator)
    if query.kind != "ref":
        return await _search(tab, query, wanted=200)
    try:
        return [await _find_ref(tab, query)]
    except StaleRef:
        return []


async def _find_ref(tab: Tab, query: Query) -> Match:
    element = tab.record.refs.resolve(tab.frames, int(query.text))
    frame = element.frame

    async def in_frame(owner: Frame) -> list[Match]:
        return _matches(owner, await scripts.find_by_id(element))

    frame.require_usable()
    document = frame.document
    found = await (ask_child(frame, in_frame) if frame.parent else in_frame(frame))
    if found is None and frame.document is document:
        raise NotActionable(f"{query} is in a frame that does not answer.", next="GET /reload loads it afresh.")
    if found:
        return found[0]
    raise StaleRef(f"{query} is no longer on the page.")


async def _search(tab: Tab, query: Query, wanted: int, root: Frame | None = None) -> list[Match]:
    async def in_frame(frame: Frame) -> list[Match]:
        find_by_words = scripts.find_by_text if query.kind == "text" else scripts.find_by_label
        text = query.text
        found = await (scripts.find_by_css(frame, text, wanted) if query.kind == "css" else find_by_words(frame, text))
        if found is None:
            raise BadRequest(
                f"{query} is not a valid CSS selector.",
                next="A locator is a ref (e12), text=Sign in, label=Email, or CSS.",
            )
        matches = _matches(frame, found)
        if not frame.children or (query.kind == "css" and wanted == 1 and matches and matches[0].visible):
            return matches
        await register_children(frame)
        shown = await scripts.visible_frames(frame, [child.id for child in frame.children])
        children = [child for frame_id in shown if (child := tab.frames.get(frame_id))]
        for inner in await asyncio.gather(*(ask_child(child, in_frame) for child in children)):
            matches += inner or []
        return matches

    while True:
        with contextlib.suppress(DocumentGone):
            matches = await in_frame(root or tab.frames.main)
            best = min((match.rank for match in matches), default=0)
            return [match for match in matches if match.rank == best]
        if root and root.detached:
            raise DocumentGone("The frame was removed from the page.")
        await tab.changed()


def _matches(frame: Frame, found: Matches) -> list[Match]:
    return [Match(Element(frame, element_id), rank, visible) for element_id, rank, visible in found]


async def _ambiguous(tab: Tab, query: Query, matches: list[Match]) -> Ambiguous:
    async def line(element: Element) -> str:
        ref = tab.record.refs.name(element.frame.document, element.id)
        return f"{ref} {await scripts.match_line(element)}"

    lines = await asyncio.gather(*(line(match.element) for match in matches[:_LISTED_MATCHES]))
    more = "; …" if len(matches) > len(lines) else ""
    count = f"{len(matches)}{' or more' if len(matches) >= 200 else ''}"
    return Ambiguous(f"{query} matches {count} elements: {'; '.join(lines)}{more}")


async def _not_found(tab: Tab, query: Query) -> NotFound:
    message = f"Nothing {'' if query.kind == 'css' else 'visible '}matches {query}."
    if similar := await near_misses(tab, query.text):
        message += f" Similar: {'; '.join(similar)}"
    if query.kind == "css" and re.fullmatch(r"[\w ]+", query.text) and await _search(tab, Query("text", query.text), 1):
        return NotFound(message, next=f"That was read as CSS. For the words on the page, use text={query.text}")
    return NotFound(message)

"""The lines of a page, with those of its frames inline."""

import asyncio
import json
from dataclasses import asdict, dataclass, replace
from typing import Literal

from cdp_proxy.browser.content.lines import Line, unpack_lines
from cdp_proxy.browser.content.listeners import note_listeners
from cdp_proxy.browser.page.child_frames import ask_child, register_children
from cdp_proxy.browser.page.frames import Frame
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.errors import DocumentGone, StaleRef


@dataclass(frozen=True)
class SnapshotOptions:
    view: Literal["full", "controls", "brief", "edges"] = "full"
    root_id: int = 0
    find_viewport: bool = False
    memory: Literal["", "snapshot", "action"] = ""
    """Where the page keeps these lines for a later comparison."""
    since: Literal["", "last", "same"] = ""
    """Only what changed since the last snapshot, or since the same snapshot that the last one compared with."""


@dataclass
class Snapshot:
    title: str
    lines: list[Line]
    gone: list[str]
    gone_count: int
    scrolled_past: int  # lines above the viewport; the frame with the most is the one being read
    viewport_line: int = 0


async def take_snapshot(tab: Tab, options: SnapshotOptions) -> Snapshot:
    """Of whichever document the tab ends up on."""
    while True:
        try:
            return await snapshot_frame(tab.frames.main, options)
        except DocumentGone:
            await tab.changed()


async def snapshot_frame(frame: Frame, options: SnapshotOptions) -> Snapshot:
    document = frame.document
    await asyncio.gather(register_children(frame), note_listeners(frame))
    answer = await scripts.take_snapshot(frame, asdict(options))
    if frame.document is not document:
        raise DocumentGone()
    if answer is None:
        raise StaleRef("The element left the page before it could be read.")
    page = json.loads(answer)
    own = unpack_lines(document, page["lines"])
    frame_lines = [line for line in own if line.frame_id]
    inner = iter(await asyncio.gather(*(_snapshot_child(frame, line, options) for line in frame_lines)))

    whole = Snapshot(page["title"], [], page["gone"], page["goneCount"], page["scrolledPast"])
    for index, line in enumerate(own):
        if index == page["viewportLine"] and whole.scrolled_past == page["scrolledPast"]:
            whole.viewport_line = len(whole.lines)
        if line.frame_id:
            _add_frame(whole, line, next(inner))
        else:
            whole.lines.append(line)
    return whole


async def _snapshot_child(parent: Frame, line: Line, options: SnapshotOptions) -> Snapshot | None:
    inner_options = replace(options, root_id=0, since=options.since if line.unchanged else "")
    if (child := parent.tree.get(line.frame_id)) is None:
        return None
    return await ask_child(child, lambda frame: snapshot_frame(frame, inner_options))


def _add_frame(whole: Snapshot, line: Line, inner: Snapshot | None) -> None:
    if inner is None:
        if not line.unchanged:
            whole.lines.append(line._replace(text=f"{line.text} unreadable"))
        return
    whole.gone += inner.gone
    whole.gone_count += inner.gone_count
    if inner.scrolled_past > whole.scrolled_past:
        whole.viewport_line = len(whole.lines) + 1 + inner.viewport_line
        whole.scrolled_past = inner.scrolled_past
    if line.unchanged:
        whole.lines += inner.lines
    elif inner.lines:
        whole.lines += [line, *inner.lines, Line(line.document, "[end of frame]")]

"""A line of a snapshot, as the page script of one frame sends it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cdp_proxy.browser.page.frames import Document
from cdp_proxy.browser.page.refs import Refs


class Line(NamedTuple):
    document: Document
    text: str
    id: int = 0  # of the element, when the line carries a ref
    frame_id: str = ""  # of the frame whose lines follow
    urgent: bool = False  # an alert or a dialog
    main: bool = False  # inside the page's main landmark
    unchanged: bool = False  # a frame's line, sent only to say where the frame's own changes go

    def written(self, refs: Refs) -> str:
        return f"{refs.name(self.document, self.id)} {self.text}" if self.id else self.text


def unpack_lines(document: Document, packed: Iterable[Sequence[Any]]) -> list[Line]:
    return [Line(document, *fields) for fields in packed]


def fitting(texts: Iterable[str], room: int) -> list[str]:
    """The first of the lines, as many as fit in `room` characters; the last may be shortened."""
    kept = []
    for text in texts:
        if len(text) >= room:
            if room > 100:
                kept.append(text[: room - 2] + "…")
            break
        kept.append(text)
        room -= len(text) + 1
    return kept

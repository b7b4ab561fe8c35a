"""Refs: names such as `e12` that each stand for one element, for the life of a tab."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from cdp_proxy.browser.page.frames import Document, Element, Frame
from cdp_proxy.errors import NotFound, StaleRef


@dataclass
class _Issued:
    numbers_by_id: dict[int, int] = field(default_factory=dict)
    ids_by_number: dict[int, int] = field(default_factory=dict)


class Refs:
    """Numbers only ever rise, so a ref is known to be stale without remembering its document."""

    def __init__(self) -> None:
        self._last = 0
        self._issued: WeakKeyDictionary[Document, _Issued] = WeakKeyDictionary()

    def name(self, document: Document, element_id: int) -> str:
        issued = self._issued.get(document) or self._issued.setdefault(document, _Issued())
        if (number := issued.numbers_by_id.get(element_id)) is None:
            number = self._last = self._last + 1
            issued.numbers_by_id[element_id] = number
            issued.ids_by_number[number] = element_id
        return f"e{number}"

    def resolve(self, frames: Iterable[Frame], number: int) -> Element:
        """Whether the element is still there, only the page knows."""
        if not 0 < number <= self._last:
            raise NotFound(f"This tab has given out no ref e{number}.")
        for frame in frames:
            if (issued := self._issued.get(frame.document)) and number in issued.ids_by_number:
                return Element(frame, issued.ids_by_number[number])
        raise StaleRef(f"e{number} was on a page that this tab has since left or reloaded.")

"""The kinds of thing that a rule can ask about a response and its document."""

import re
from abc import ABC, abstractmethod
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar


@dataclass(frozen=True)
class Page:
    """A response, and what evidence.js found in its document."""

    status: int
    headers: Mapping[str, str]
    evidence: Mapping[str, Any]


class Sign(ABC):
    visible: ClassVar[bool] = False
    """Whether it goes when the wall goes. Headers, scripts and titles stay behind."""

    @abstractmethod
    def holds(self, page: Page) -> bool: ...


@dataclass(frozen=True)
class Status(Sign):
    codes: Container[int]

    def holds(self, page: Page) -> bool:
        return page.status in self.codes


@dataclass(frozen=True)
class Header(Sign):
    name: str
    pattern: str = ""

    def holds(self, page: Page) -> bool:
        return self.name in page.headers and _finds(self.pattern, page.headers[self.name])


@dataclass(frozen=True)
class Title(Sign):
    pattern: str

    def holds(self, page: Page) -> bool:
        return _finds(self.pattern, page.evidence.get("title", ""))


@dataclass(frozen=True)
class Text(Sign):
    """Visible words outside quotations, on a page that is not full of text."""

    pattern: str
    visible = True

    def holds(self, page: Page) -> bool:
        return _finds(self.pattern, page.evidence.get("text", ""))


@dataclass(frozen=True)
class Bare(Sign):
    """Nothing to fill in, and at most this many characters to read."""

    characters: int

    def holds(self, page: Page) -> bool:
        found = page.evidence
        busy = found.get("full") or found.get("fields")
        return not busy and len(found.get("text", "")) <= self.characters


@dataclass(frozen=True)
class Probe(Sign):
    """A question that the page itself answers."""

    query: str
    group: ClassVar[str]

    def holds(self, page: Page) -> bool:
        return self.query in page.evidence.get(self.group, ())


class Shown(Probe):
    """A CSS selector with a match that is not hidden. On very large pages only `#id` forms are tried."""

    group = "shown"
    visible = True


class Present(Probe):
    """A CSS selector with any match."""

    group = "present"


class Absent(Present):
    def holds(self, page: Page) -> bool:
        return self.group in page.evidence and not super().holds(page)


class Script(Probe):
    """A JavaScript regular expression that a script's address, or the start of its source, matches."""

    group = "scripts"


class Rule:
    """Adds `weight` to a wall's score when all its signs hold."""

    def __init__(self, name: str, weight: int, *signs: Sign) -> None:
        self.name, self.weight, self.signs = name, weight, signs
        self.visible = any(sign.visible for sign in signs)

    def holds(self, page: Page) -> bool:
        return all(sign.holds(page) for sign in self.signs)


def _finds(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE) is not None

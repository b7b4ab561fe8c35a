"""Finds the headings of a Markdown text, and the passages that mention something."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

LONGEST_PASSAGE = 1500  # characters; of a longer block only the lines that match are given
_AROUND = 200  # characters on each side of a match in a line that is longer still
_FENCE = re.compile(r"(?:[> ]|- |\d+\. )*(`{3,})([^`]*)")
_HEADING = re.compile(r"(?:[> ]|- |\d+\. )*((#{1,6}) .*)")
_ADDRESS = re.compile(r"(?<!\\)\]\((?:[^\s()]|\([^\s()]*\))*\)")
_MARKUP = str.maketrans("‘’“”", "''\"\"", "\\*`[]~")


@dataclass(frozen=True)
class Block:
    text: str
    level: int = 0
    """1 to 6 for a heading."""


def blocks_of(markdown: str) -> Iterator[Block]:
    """Headings, and what stands between empty lines. Fenced code is never split and holds no headings."""
    lines: list[str] = []
    fence = ""
    for line in markdown.split("\n"):
        marker = _FENCE.fullmatch(line)
        heading = None if fence else _HEADING.fullmatch(line)
        if marker and not fence:
            fence = marker[1]
        elif marker and marker[1].startswith(fence) and not marker[2].strip():
            fence = ""
        if fence or (line.strip() and not heading):
            lines.append(line)
            continue
        if lines:
            yield Block("\n".join(lines))
            lines = []
        if heading:
            yield Block(heading[1], len(heading[2]))
    if lines:
        yield Block("\n".join(lines))


def outline(markdown: str) -> str:
    return "\n".join(block.text for block in blocks_of(markdown) if block.level)


def find_passages(markdown: str, wanted: str) -> str:
    """The blocks that mention `wanted`, under their headings. A heading that does brings its first block."""
    needle = _comparable(wanted) or wanted
    found: list[str] = []
    above: list[Block] = []
    given = 0  # how many of `above` are already in `found`
    opens_match = False
    for block in blocks_of(markdown):
        matches = _mentions(block.text, needle)
        if block.level:
            above = [heading for heading in above if heading.level < block.level]
            given = min(given, len(above))
            above.append(block)
        if matches or (opens_match and not block.level):
            found += [heading.text for heading in above[given:]]
            given = len(above)
            if not block.level:
                found.append(_excerpt(block.text, needle) if matches else block.text)
        opens_match = matches and block.level > 0
    return "\n\n".join(found)


def find_lines(text: str, wanted: str) -> str:
    """The same for a text that is not Markdown."""
    needle = _comparable(wanted) or wanted
    return "\n".join(_around(line, needle) for line in text.split("\n") if _mentions(line, needle))


def _comparable(text: str) -> str:
    """The words as a reader sees them, whatever their case, width, spacing and markup."""
    plain = unicodedata.normalize("NFKC", _ADDRESS.sub("", text)).translate(_MARKUP)
    return " ".join(plain.casefold().split())


def _mentions(text: str, needle: str) -> bool:
    return needle in text or needle in _comparable(text)


def _excerpt(block: str, needle: str) -> str:
    lines = block.split("\n")
    is_table = len(lines) > 1 and lines[1].startswith("| --- |")
    if len(block) <= LONGEST_PASSAGE and not is_table:
        return block
    framing = {0, 1} if is_table else {0, len(lines) - 1} if _FENCE.fullmatch(lines[0]) else set()
    hits = {number for number, line in enumerate(lines) if _mentions(line, needle)}
    return "\n".join(_around(lines[number], needle) for number in sorted(hits | framing)) if hits else block


def _around(line: str, needle: str) -> str:
    if len(line) <= 2 * LONGEST_PASSAGE:
        return line
    spans: list[tuple[int, int]] = []
    for match in re.finditer(re.escape(needle), line, re.IGNORECASE):
        start = max(match.start() - _AROUND, 0)
        if spans and start <= spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, match.end() + _AROUND))
    return "\n".join(f"…{line[start:end]}…" for start, end in spans) or line

"""Reads a locator in the forms that agents type."""

import json
import re
from typing import Literal, NamedTuple

from cdp_proxy.errors import BadRequest

_REF = re.compile(r'\[?(?:ref\s*=\s*)?["\']?@?e([0-9]{1,15})["\']?\]?(?: [a-z]+ ".*)?', re.IGNORECASE)
_PREFIXED = re.compile(r"(text|label|css)\s*=\s*(.*)", re.IGNORECASE | re.DOTALL)
_QUOTE_PAIRS = {'""', "''", "“”", "‘’"}


class Query(NamedTuple):
    kind: Literal["ref", "text", "label", "css"]
    text: str

    def __str__(self) -> str:
        prefix = {"ref": "e", "css": ""}.get(self.kind, f"{self.kind}=")
        return prefix + (self.text if len(self.text) <= 200 else self.text[:200] + "…")


def parse_locator(locator: str) -> Query:
    typed = _unquoted(locator.strip())
    if ref := _REF.fullmatch(typed):
        return Query("ref", ref[1])
    query = Query("css", typed)
    if prefixed := _PREFIXED.fullmatch(typed):
        kind = prefixed[1].lower()
        query = Query("text" if kind == "text" else "label" if kind == "label" else "css", _unquoted(prefixed[2]))
    if not query.text:
        raise BadRequest("The locator is empty.", next="Give a ref (e12), text=Sign in, label=Email, or CSS.")
    return query


def _unquoted(text: str) -> str:
    if len(text) < 2 or text[0] + text[-1] not in _QUOTE_PAIRS:
        return text
    try:  # as a snapshot writes a name
        return str(json.loads(text)).strip()
    except ValueError:
        return text[1:-1].strip()

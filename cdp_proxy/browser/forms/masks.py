"""Whether what a field shows is the value that it was given, in another form."""

import re
from decimal import Decimal

_CALLING_CODE = re.compile(r"^\+\d{1,3}(?=[ (-])")
_AMOUNT = re.compile(r"[$€£¥ ]*(-?)[$€£¥ ]*((?:[1-9]\d{0,2}(?:[, ]\d{3})+|[1-9]\d*|0)(?:\.\d+)?)[$€£¥% ]*")
_DATE = re.compile(r"(\d+)[-/.](\d+)[-/.](\d+)")


def collapse_whitespace(text: str) -> str:
    return " ".join(text.replace("\u200b", "").replace("\ufeff", "").split())


def shows_part(shown: str, text: str) -> bool:
    """The caret's line, the last, is always rendered; a text that was cut short lacks it."""
    lines = {collapse_whitespace(line) for line in text.split("\n")}
    return collapse_whitespace(text).endswith(collapse_whitespace(shown)[-20:]) and all(
        collapse_whitespace(line) in lines or not line.strip() for line in shown.split("\n")
    )


def _only_adds_separators(actual: str, text: str) -> bool:
    """A mask may add separators and change case. Losing a sign or a decimal point changes the meaning."""
    remaining = iter(actual.casefold())
    kept = all(character in remaining for character in text.casefold() if not character.isspace())
    same_words = [c for c in actual.casefold() if c.isalnum()] == [c for c in text.casefold() if c.isalnum()]
    return bool(text.strip()) and kept and same_words and actual.count(".") == text.count(".")


def _meaning(text: str) -> Decimal | list[int] | None:
    """Of an amount or a date, which fields pad with zeros."""
    if amount := _AMOUNT.fullmatch(collapse_whitespace(text)):
        return Decimal(amount[1] + re.sub("[, ]", "", amount[2]))
    date = _DATE.fullmatch(text.strip()[:30])
    return [int(part) for part in date.groups()] if date else None


def is_same_when_masked(actual: str, text: str) -> bool:
    if (meaning := _meaning(text)) is not None and meaning == _meaning(actual):
        return True
    return any(_only_adds_separators(each, text) for each in (actual, _CALLING_CODE.sub("", actual)))


def shows_choice(shown: str, label: str, before: str, options: list[str]) -> bool:
    """A dropdown may add a caption or other choices, but "Not active" does not show "Active"."""
    meant, whole = collapse_whitespace(label).casefold(), collapse_whitespace(shown).casefold()
    parts = [whole, *(collapse_whitespace(part) for part in re.split(r"[\n,:]", shown.casefold()))]
    if any(re.fullmatch(rf"[^\w+#-]*{re.escape(meant)}[^\w+#-]*", part) for part in parts):
        return True
    longer = [name for name in map(str.casefold, options) if meant in name and name != meant]
    as_words = re.search(rf"(?<!\w){re.escape(meant)}(?!\w)", whole)
    return bool(as_words) and shown != before and not any(name in whole for name in longer)

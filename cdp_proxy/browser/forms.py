"""Fills one field, in the way its kind needs, and reads it back."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from cdp_proxy.browser import mouse
from cdp_proxy.browser.actionable import Search, problem_error
from cdp_proxy.browser.delivery import ready_for_input, send_input
from cdp_proxy.browser.keyboard import key_commands
from cdp_proxy.browser.keys import parse_keys
from cdp_proxy.browser.locators import Element
from cdp_proxy.browser.tab import Tab
from cdp_proxy.browser.waiting import within
from cdp_proxy.connection.link import Json
from cdp_proxy.errors import BadRequest, DocumentGone, NotActionable

Value = bool | str | int | float | list[str]

_READ_BACK_PATIENCE = 0.4
_TRUTH = {
    "true": True,
    "1": True,
    "on": True,
    "yes": True,
    "false": False,
    "0": False,
    "off": False,
    "no": False,
}
_WINDOWED_EDITOR_SHOWS = 200  # characters; code editors render only the lines in view


@dataclass
class Filled:
    field: Element
    facts: Json
    holds: Callable[[Any], bool]
    reformatted: str | None = None  # what an input mask made of the text

    async def verify(self, tab: Tab) -> None:
        """A field that has since left the page, or a page that is leaving, has taken the value."""
        frame, actual = self.field.frame, None

        async def read_until_it_holds() -> None:
            nonlocal actual
            while not frame.navigating and not tab.session.obstacle:
                actual = await frame.call("readField", self.field.id)
                if actual is None or self.holds(actual):
                    return
                await tab.changed(patience=0.05)

        try:
            if not await within(_READ_BACK_PATIENCE, read_until_it_holds()) and actual is None:
                actual = await frame.call("readField", self.field.id)
        except DocumentGone:
            return
        if actual is not None and not self.holds(actual) and not frame.navigating:
            actual = _squeezed(actual) if self.facts["kind"] == "rich" else actual
            shown = "something else" if self.facts["secret"] else json.dumps(actual, ensure_ascii=False)[:300]
            held = "went back" if self.facts["kind"] == "select" else f"holds {shown}"
            raise NotActionable(f"{self.facts['what']} did not take the value: it {held}.")


async def fill(search: Search, value: Value) -> Filled:
    tab = search.tab
    element, facts = await search.ask("prepareField")
    field = Element(element.frame, facts["id"])
    own = replace(search, locator=tab.record.refs.name(field.frame.document, field.id))
    kind = facts["kind"]
    if kind == "toggle":
        filled = await _toggle(own, field, facts, value)
    elif kind == "select":
        _, found = await own.ask("findOptions", value if isinstance(value, list) else [_as_text(value)])
        await field.frame.call("chooseOptions", field.id, found["indexes"])
        filled = Filled(field, facts, lambda actual: actual == found["indexes"])
    elif isinstance(value, list | bool):
        raise BadRequest(f"{facts['what']} takes text, not {json.dumps(value)[:50]}.")
    elif kind == "picked":
        picked = await field.frame.call("pickValue", field.id, _as_text(value).strip())
        if picked is None or "problem" in picked:
            raise problem_error(picked)
        filled = Filled(field, facts, lambda actual: actual == picked["value"])
    elif kind == "dropdown":
        await mouse.click(own)
        await mouse.click(replace(search, locator=await _option_ref(search, field, _as_text(value))))
        filled = Filled(
            field, facts, lambda actual: _squeezed(_as_text(value)).lower() in _squeezed(actual).lower()
        )
    else:
        filled = await _replace_text(tab, field, facts, _as_text(value).replace("\r\n", "\n"))
    await filled.verify(tab)
    return filled


async def confirm(search: Search, value: Value, filled: Filled) -> None:
    """Reads a field again after the focus has left it, as a later field can reset an earlier one."""
    if filled.facts["role"] == "combobox" and filled.facts["kind"] == "text" and value != "":
        field = filled.field
        if await field.frame.call("readField", field.id) == "":  # its text only filtered a list
            await fill(search, value)
            await mouse.click(replace(search, locator=await _option_ref(search, field, _as_text(value))))
            return
    await filled.verify(search.tab)


async def _option_ref(search: Search, field: Element, label: str) -> str:
    _, option = await replace(search, locator=":root", root=field.frame).ask("findOpenOption", label)
    return search.tab.record.refs.name(field.frame.document, option["id"])


async def _toggle(search: Search, field: Element, facts: Json, value: Value) -> Filled:
    wanted = _TRUTH.get(_as_text(value).lower())
    if wanted is None:
        raise BadRequest(f"{facts['what']} takes true or false.")
    if facts["value"] != wanted:
        if facts["role"] == "radio" and not wanted:
            raise NotActionable(f"{facts['what']} is cleared only by choosing another of its group.")
        await mouse.click(search)
    return Filled(field, facts, lambda actual: actual == wanted)


async def _replace_text(tab: Tab, field: Element, facts: Json, text: str) -> Filled:
    if facts["singleLine"] and "\n" in text:
        raise NotActionable(f"{facts['what']} holds one line, and the value has a line break.")
    if 0 <= facts["maxLength"] < len(text.encode("utf-16-le", "surrogatepass")) // 2:
        raise NotActionable(f"{facts['what']} takes at most {facts['maxLength']} characters.")
    frame, rich = field.frame, facts["kind"] == "rich"
    await ready_for_input(tab, frame)
    # An editor keeps a selection of its own, which only its own keys set and clear in full.
    clearing = ["Mod+a", "Backspace"] if rich else ["Backspace"] if facts["value"] and not text else []
    for keys in clearing:
        await send_input(tab, frame.session, key_commands(parse_keys(keys)[0]))
    padded = rich and len(text) == 1  # an editor takes one character for typing, and would close a bracket
    if text:
        await send_input(tab, frame.session, [("Input.insertText", {"text": text + "x" * padded})])
    if padded:
        await send_input(tab, frame.session, key_commands(parse_keys("Backspace")[0]))

    def holds(actual: str) -> bool:
        if rich:
            shown, meant = _squeezed(actual), _squeezed(text)
            return shown == meant or (len(shown) > _WINDOWED_EDITOR_SHOWS and _shows_part(actual, text))
        if actual != text and facts["singleLine"] and _is_same_when_masked(actual, text):
            filled.reformatted = None if facts["secret"] else actual
            return not facts["secret"]
        return actual == text

    filled = Filled(field, facts, holds)
    return filled


def _as_text(value: Value) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _squeezed(text: str) -> str:
    return " ".join(text.replace("\u200b", "").replace("\ufeff", "").split())


def _shows_part(shown: str, text: str) -> bool:
    """The caret's line, the last, is always rendered; a text that was cut short lacks it."""
    lines = {_squeezed(line) for line in text.split("\n")}
    return _squeezed(text).endswith(_squeezed(shown)[-20:]) and all(
        _squeezed(line) in lines or not line.strip() for line in shown.split("\n")
    )


def _is_same_when_masked(actual: str, text: str) -> bool:
    """A mask may add separators and change case. Losing a sign or a decimal point changes the meaning."""
    remaining = iter(actual.casefold())
    kept = all(character in remaining for character in text.casefold() if not character.isspace())
    same_words = [c for c in actual.casefold() if c.isalnum()] == [c for c in text.casefold() if c.isalnum()]
    return bool(text.strip()) and kept and same_words and actual.count(".") == text.count(".")

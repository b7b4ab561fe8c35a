"""Fills one field, in the way its kind needs, and reads it back."""

import json

from cdp_proxy.browser import dropdowns, keyboard, mouse
from cdp_proxy.browser.actionable import Search, problem_error
from cdp_proxy.browser.filled import Filled, search_for
from cdp_proxy.browser.keys import parse_keys
from cdp_proxy.browser.locators import Element
from cdp_proxy.browser.masks import squeezed
from cdp_proxy.browser.tab import Tab
from cdp_proxy.browser.text_fields import replace_text
from cdp_proxy.connection.link import Json
from cdp_proxy.errors import BadRequest, NotActionable

Value = bool | str | int | float | list[str]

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


async def fill(search: Search, value: Value, last: bool = False) -> Filled:
    """The `last` field keeps the focus."""
    element, facts = await search.ask("prepareField")
    field = Element(element.frame, facts["id"])
    kind = facts["kind"]
    if kind == "toggle":
        filled = await _toggle(search_for(search, field), field, facts, value)
    elif kind == "select":
        wanted = value if isinstance(value, list) else [_as_text(value)]
        filled = await dropdowns.fill_select(search, field, facts, wanted)
    elif isinstance(value, list | bool):
        raise BadRequest(f"{facts['what']} takes text, not {json.dumps(value)[:50]}.")
    elif kind == "picked":
        filled = Filled(field, facts, lambda actual: actual == picked["value"])
        picked: Json = await field.frame.call("pickValue", field.id, _as_text(value).strip())
        if picked is None or "problem" in picked:
            raise problem_error(picked)
    elif kind == "dropdown":
        filled = await dropdowns.fill_custom(search, field, facts, _as_text(value))
    else:
        return await replace_text(search.tab, field, facts, _as_text(value).replace("\r\n", "\n"), last)
    await filled.verify(search.tab)
    return filled


async def confirm(search: Search, value: Value, filled: Filled) -> None:
    """Reads a field again after the focus has left it, as a later field can reset an earlier one."""
    may_filter = filled.facts["role"] == "combobox" and filled.facts["kind"] == "text" and value != ""
    if may_filter and await filled.ask(search.tab, "readField") == "":  # its text only filtered a list
        await filled.ask(search.tab, "beforeOpening")
        again = await fill(search, value)
        await dropdowns.choose_open_option(search, again.field, _as_text(value))
    else:
        await filled.verify(search.tab)


async def submit(tab: Tab, done: list[Filled]) -> None:
    """In a one-line field where there is one: elsewhere Enter may add a line, or open a list."""
    filled = next((each for each in reversed(done) if each.facts["singleLine"]), done[-1])
    if filled.is_out_of_sight(tab):  # a change of value has sent the form already
        tab.check()
        return
    if not await filled.ask(tab, "focusField"):
        raise NotActionable(
            "The fields were filled, but none takes the focus for Enter.", next="Click the button."
        )
    multiline = filled.facts["kind"] in ("text", "rich") and not filled.facts["singleLine"]
    before = await filled.ask(tab, "readField") if multiline else None
    await keyboard.press(tab, parse_keys("Enter"))
    after = await filled.ask(tab, "readField") if before is not None else None
    if after and before is not None and len(after) > len(before) and squeezed(after) == squeezed(before):
        await keyboard.press(tab, parse_keys("Backspace"))
        raise NotActionable(
            f"The fields were filled, but not submitted: Enter only adds a line to {filled.facts['what']}.",
            next="Click the button.",
        )


async def _toggle(search: Search, field: Element, facts: Json, value: Value) -> Filled:
    wanted = _TRUTH.get(_as_text(value).lower())
    if wanted is None:
        raise BadRequest(f"{facts['what']} takes true or false.")
    filled = Filled(field, facts, lambda actual: actual == wanted)
    if facts["value"] != wanted:
        if facts["role"] == "radio" and not wanted:
            raise NotActionable(f"{facts['what']} is cleared only by choosing another of its group.")
        await mouse.click(search)
    return filled


def _as_text(value: Value) -> str:
    return value if isinstance(value, str) else json.dumps(value)

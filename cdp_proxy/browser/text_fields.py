"""Replaces the text of an input, a textarea or an editor."""

import asyncio
import re
from time import monotonic
from typing import Any

from cdp_proxy.browser.delivery import Command, ready_for_input, send_input
from cdp_proxy.browser.filled import Filled
from cdp_proxy.browser.keyboard import key_commands, length_in_page, strokes_for
from cdp_proxy.browser.keys import parse_keys
from cdp_proxy.browser.locators import Element
from cdp_proxy.browser.masks import is_same_when_masked, shows_part, squeezed
from cdp_proxy.browser.tab import Tab
from cdp_proxy.connection.link import Json
from cdp_proxy.errors import NotActionable

_WINDOWED_EDITOR_SHOWS = 200  # characters; code editors render only the lines in view
_MOST_RETYPED = 200
_LATE_RESET = 0.25
_NUMBER = re.compile(r"\s*([-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?\s*)?")
# Many pages read a field only when a key comes up.
_KEY_UP = key_commands([{"type": "keyUp", "key": "Unidentified"}])


async def replace_text(tab: Tab, field: Element, facts: Json, text: str, last: bool) -> Filled:
    _require_fit(facts, text)
    rich = facts["kind"] == "rich"

    def holds(actual: str) -> bool:
        if rich:
            shown, meant = squeezed(actual), squeezed(text)
            return shown == meant or (len(shown) > _WINDOWED_EDITOR_SHOWS and shows_part(actual, text))
        masked = actual != text and facts["singleLine"] and is_same_when_masked(actual, text)
        filled.reformatted = actual if masked and not facts["secret"] else None
        return actual == text or filled.reformatted is not None

    filled = Filled(field, facts, holds)
    await ready_for_input(tab, field.frame)
    if rich:
        await _enter_in_editor(tab, field, text)
        await filled.verify(tab)
        return filled
    if text or facts["value"]:  # in an empty field, Backspace may remove the tag before it
        await send_input(tab, field.frame.session, _replacing(text))
    wrong = await _commit(tab, filled, text, last)
    retypable = facts["singleLine"] and 0 < len(text) <= _MOST_RETYPED and "\t" not in text
    if wrong in ("", facts["value"]) and retypable and await _select_again(tab, filled):
        for commands in [*([_keys("Backspace")] if wrong else []), *strokes_for(text)]:
            await send_input(tab, field.frame.session, commands)
        wrong = await _commit(tab, filled, text, last)
    if wrong is not None:
        raise await _undo(tab, filled, wrong)
    return filled


async def catch_late_reset(tab: Tab, filled: Filled) -> None:
    if filled.timer_set_at is None or filled.is_out_of_sight(tab):
        return
    await asyncio.sleep(filled.timer_set_at + _LATE_RESET - monotonic())
    if (wrong := await filled.wrong_value(tab)) is not None:
        async with tab.input_lock:
            raise await _undo(tab, filled, wrong)


def _require_fit(facts: Json, text: str) -> None:
    if facts["singleLine"] and "\n" in text:
        raise NotActionable(f"{facts['what']} holds one line, and the value has a line break.")
    if 0 <= facts["maxLength"] < length_in_page(text):
        raise NotActionable(f"{facts['what']} takes at most {facts['maxLength']} characters.")
    if facts["numeric"] and not _NUMBER.fullmatch(text):
        raise NotActionable(f"{facts['what']} takes a number, such as 1234.5.")


def _keys(keys: str) -> list[Command]:
    return key_commands(parse_keys(keys)[0])


def _replacing(text: str) -> list[Command]:
    return [("Input.insertText", {"text": text}), *_KEY_UP] if text else _keys("Backspace")


async def _enter_in_editor(tab: Tab, field: Element, text: str) -> None:
    """An editor keeps a selection of its own, which only its own keys set and clear in full."""
    steps = [_keys("Mod+a"), _keys("Backspace")]
    if len(text) == 1:  # it takes one character for typing, and would close a bracket
        steps += [[("Input.insertText", {"text": text + "x"})], _keys("Backspace")]
    elif text:
        steps.append([("Input.insertText", {"text": text})])
    for commands in steps:
        await send_input(tab, field.frame.session, commands)


async def _commit(tab: Tab, filled: Filled, text: str, last: bool) -> Any:
    """Returns what the field then holds in place of the value, or None."""
    facts = filled.facts
    filters_a_list = facts["role"] == "combobox"
    if filters_a_list and not last:
        return await filled.wrong_value(tab)

    def how() -> str:
        """Leaving would close a list of suggestions, or an editor that the page opened and focused."""
        stays = facts["suggests"] or (facts["focusedByPage"] and not filled.reformatted)
        return "leave" if not last else "stay" if stays else "leave and return if calm"

    after = await filled.ask(tab, "commitIfHolding", text, how(), facts["timers"])
    if after is None:
        if (wrong := await filled.wrong_value(tab)) is not None:
            return wrong
        after = await filled.ask(tab, "commitField", how(), facts["timers"])
    if after is None or after["value"] is None:
        return None
    if after["timers"] != facts["timers"] and not filters_a_list:
        filled.timer_set_at = monotonic()
    return None if filled.holds(after["value"]) else await filled.wrong_value(tab)


async def _select_again(tab: Tab, filled: Filled) -> bool:
    again = await filled.ask(tab, "prepareField")
    return bool(again) and "problem" not in again


async def _undo(tab: Tab, filled: Filled, wrong: str) -> NotActionable:
    old = filled.facts["value"]
    if wrong == old or not await _select_again(tab, filled):
        return filled.refusal(wrong)
    await send_input(tab, filled.field.frame.session, _replacing(old))
    after = await filled.ask(tab, "commitField", "stay")
    now = after["value"] if after else None
    return (
        filled.refusal(wrong, restored=True) if now == old else filled.refusal(wrong if now is None else now)
    )

"""Replaces the text of an input, a textarea or an editor."""

import asyncio
import re
from time import monotonic
from typing import Any

from cdp_proxy.browser.forms.field import FormField, Value
from cdp_proxy.browser.forms.masks import collapse_whitespace, is_same_when_masked, shows_part
from cdp_proxy.browser.input.input_dispatch import Command, ready_for_input, send_input
from cdp_proxy.browser.input.keyboard import key_commands, length_in_page, strokes_for
from cdp_proxy.browser.input.keys import parse_keys
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.errors import NotActionable
from cdp_proxy.timeouts import LATE_RESET_TIMEOUT

_WINDOWED_EDITOR_SHOWS = 200  # characters; code editors render only the lines in view
_MOST_RETYPED = 200
_NUMBER = re.compile(r"\s*([-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?\s*)?")
# Many pages read a field only when a key comes up.
_KEY_UP = key_commands([{"type": "keyUp", "key": "Unidentified"}])


async def fill_text(field: FormField, value: Value) -> None:
    facts, text = field.facts, await _prepare(field, value)

    def holds(actual: str) -> bool:
        masked = actual != text and facts["singleLine"] and is_same_when_masked(actual, text)
        field.reformatted = actual if masked and not facts["secret"] else None
        return actual == text or field.reformatted is not None

    field.holds = holds
    if text or facts["value"]:  # in an empty field, Backspace may remove the tag before it
        await _send(field, _replacing(text))
    wrong = await _commit(field, text)
    retypable = facts["singleLine"] and 0 < len(text) <= _MOST_RETYPED and "\t" not in text
    if wrong in ("", facts["value"]) and retypable and await _select_again(field):
        await _send(field, *([_keys("Backspace")] if wrong else []), *strokes_for(text))
        wrong = await _commit(field, text)
    if wrong is not None:
        raise await _undo(field, wrong)


async def fill_editor(field: FormField, value: Value) -> None:
    """An editor keeps a selection of its own, which only its own keys set and clear in full."""
    text = await _prepare(field, value)

    def holds(actual: str) -> bool:
        shown, meant = collapse_whitespace(actual), collapse_whitespace(text)
        return shown == meant or (len(shown) > _WINDOWED_EDITOR_SHOWS and shows_part(actual, text))

    await _send(field, _keys("Mod+a"), _keys("Backspace"))
    if len(text) == 1:  # it takes one character for typing, and would close a bracket
        await _send(field, [("Input.insertText", {"text": text + "x"})], _keys("Backspace"))
    elif text:
        await _send(field, [("Input.insertText", {"text": text})])
    await field.expect(holds)


async def catch_late_reset(field: FormField) -> None:
    if field.timer_set_at is None or field.is_out_of_sight():
        return
    await asyncio.sleep(field.timer_set_at + LATE_RESET_TIMEOUT - monotonic())
    if (wrong := await field.wrong_value()) is not None:
        async with field.tab.input_lock:
            raise await _undo(field, wrong)


async def _prepare(field: FormField, value: Value) -> str:
    facts, text = field.facts, field.require_text(value).replace("\r\n", "\n")
    if facts["singleLine"] and "\n" in text:
        raise NotActionable(f"{facts['what']} holds one line, and the value has a line break.")
    if 0 <= facts["maxLength"] < length_in_page(text):
        raise NotActionable(f"{facts['what']} takes at most {facts['maxLength']} characters.")
    if facts["numeric"] and not _NUMBER.fullmatch(text):
        raise NotActionable(f"{facts['what']} takes a number, such as 1234.5.")
    await ready_for_input(field.tab, field.element.frame)
    return text


async def _send(field: FormField, *strokes: list[Command]) -> None:
    for commands in strokes:
        await send_input(field.tab, field.element.frame.session, commands)


def _keys(keys: str) -> list[Command]:
    return key_commands(parse_keys(keys)[0])


def _replacing(text: str) -> list[Command]:
    return [("Input.insertText", {"text": text}), *_KEY_UP] if text else _keys("Backspace")


async def _commit(field: FormField, text: str) -> Any:
    """Returns what the field then holds in place of the value, or None."""
    facts = field.facts
    filters_a_list = facts["role"] == "combobox"
    if filters_a_list and not field.last:
        return await field.wrong_value()

    def how() -> str:
        """Leaving would close a list of suggestions, or an editor that the page opened and focused."""
        stays = facts["suggests"] or (facts["focusedByPage"] and not field.reformatted)
        return "leave" if not field.last else "stay" if stays else "leave and return if calm"

    after = await field.ask(scripts.commit_if_holding, text, how(), facts["timers"])
    if after is None:
        if (wrong := await field.wrong_value()) is not None:
            return wrong
        after = await field.ask(scripts.commit_field, how(), facts["timers"])
    if after is None or after["value"] is None:
        return None
    if after["timers"] != facts["timers"] and not filters_a_list:
        field.timer_set_at = monotonic()
    return None if field.holds(after["value"]) else await field.wrong_value()


async def _select_again(field: FormField) -> bool:
    again = await field.ask(scripts.prepare_field)
    return again is not None and "problem" not in again


async def _undo(field: FormField, wrong: str) -> NotActionable:
    old = field.facts["value"]
    if wrong == old or not await _select_again(field):
        return field.refusal(wrong)
    await _send(field, _replacing(old))
    after = await field.ask(scripts.commit_field, "stay", None)
    now = after["value"] if after else None
    return field.refusal(wrong if now in (old, None) else now, restored=now == old)

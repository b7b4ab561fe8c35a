"""Fills one field, in the way its kind needs, and reads it back."""

from dataclasses import replace

from cdp_proxy.browser.forms import dropdowns
from cdp_proxy.browser.forms.field import FormField, Value, as_text
from cdp_proxy.browser.forms.masks import collapse_whitespace
from cdp_proxy.browser.forms.pickers import fill_picker
from cdp_proxy.browser.forms.text_fields import fill_editor, fill_text
from cdp_proxy.browser.forms.toggles import fill_toggle
from cdp_proxy.browser.input import keyboard
from cdp_proxy.browser.input.keys import parse_keys
from cdp_proxy.browser.locate.locator import Locator
from cdp_proxy.browser.page.frames import Element
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.errors import NotActionable

# By what `kindOfField` says. Each enters the value, and raises unless the field then holds it.
_FILLERS = {
    "text": fill_text,
    "rich": fill_editor,
    "select": dropdowns.fill_select,
    "dropdown": dropdowns.fill_custom,
    "toggle": fill_toggle,
    "picked": fill_picker,
}


async def fill_field(locator: Locator, value: Value, last: bool = False) -> FormField:
    element, facts = await locator.until_ready(scripts.prepare_field)
    field = FormField(locator, Element(element.frame, facts["id"]), facts, last)
    await _FILLERS[facts["kind"]](field, value)
    return field


async def confirm(field: FormField, value: Value) -> None:
    """Reads a field again after the focus has left it, as a later field can reset an earlier one."""
    may_filter = field.facts["role"] == "combobox" and field.facts["kind"] == "text" and value != ""
    if may_filter and await field.ask(scripts.read_field) == "":  # its text only filtered a list
        await field.ask(scripts.before_opening)
        again = await fill_field(replace(field.locator), value)
        await dropdowns.choose_open_option(again, again.element, as_text(value))
    else:
        await field.expect(field.holds)


async def submit(tab: Tab, done: list[FormField]) -> None:
    """In a one-line field where there is one: elsewhere Enter may add a line, or open a list."""
    field = next((each for each in reversed(done) if each.facts["singleLine"]), done[-1])
    if field.is_out_of_sight():  # a change of value has sent the form already
        tab.check()
        return
    if not await field.ask(scripts.focus_field):
        raise NotActionable("The fields were filled, but none takes the focus for Enter.", next="Click the button.")
    multiline = field.facts["kind"] in ("text", "rich") and not field.facts["singleLine"]
    before: str | None = await field.ask(scripts.read_field) if multiline else None
    await keyboard.press(tab, parse_keys("Enter"))
    if before is None or not (after := await field.ask(scripts.read_field)):
        return
    if len(after) > len(before) and collapse_whitespace(after) == collapse_whitespace(before):
        await keyboard.press(tab, parse_keys("Backspace"))
        raise NotActionable(
            f"The fields were filled, but not submitted: Enter only adds a line to {field.facts['what']}.",
            next="Click the button.",
        )

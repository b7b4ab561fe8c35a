"""Chooses options, in selects and in the dropdowns that pages build themselves."""

from dataclasses import replace

from cdp_proxy.browser.forms.field import FormField, Value, as_text
from cdp_proxy.browser.forms.masks import shows_choice
from cdp_proxy.browser.input import mouse
from cdp_proxy.browser.page.frames import Element
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.errors import NotActionable


async def fill_select(field: FormField, value: Value) -> None:
    facts, wanted = field.facts, value if isinstance(value, list) else [as_text(value)]
    _, found = await field.locator_for(field.element).until_ready(scripts.find_options, wanted)
    if not facts["widget"]:
        await scripts.choose_options(field.element, found["indexes"])
    elif facts["value"] != found["indexes"]:
        widget = Element(field.element.frame, facts["widget"])
        if facts["role"] == "listbox":
            raise NotActionable(
                f"{facts['what']} is hidden behind a widget that keeps its own choices.",
                next=f"/clickAt {field.locator_for(widget).selector}, then each option.",
            )
        await _open_and_choose(field, widget, found["label"])
    await field.expect(lambda actual: actual == found["indexes"])


async def fill_custom(field: FormField, value: Value) -> None:
    label = field.require_text(value)
    options = await _open_and_choose(field, field.element, label)
    await field.expect(lambda actual: shows_choice(actual, label, field.facts["value"], options))


async def _open_and_choose(field: FormField, dropdown: Element, label: str) -> list[str]:
    if not await scripts.before_opening(dropdown):
        await mouse.click(field.locator_for(dropdown))
    return await choose_open_option(field, dropdown, label)


async def choose_open_option(field: FormField, dropdown: Element, label: str) -> list[str]:
    """Returns the labels that were on offer."""
    page = replace(field.locator, selector=":root", root=dropdown.frame)  # opening may replace the dropdown
    _, option = await page.until_ready(lambda _: scripts.find_open_option(dropdown, label))
    await mouse.click(field.locator_for(Element(dropdown.frame, option["id"])))
    return list(option["names"])

"""Chooses options, in selects and in the dropdowns that pages build themselves."""

from dataclasses import replace

from cdp_proxy.browser import mouse
from cdp_proxy.browser.actionable import Search
from cdp_proxy.browser.filled import Filled, search_for
from cdp_proxy.browser.locators import Element
from cdp_proxy.browser.masks import shows_choice
from cdp_proxy.connection.link import Json
from cdp_proxy.errors import NotActionable


async def fill_select(search: Search, field: Element, facts: Json, wanted: list[str]) -> Filled:
    _, found = await search_for(search, field).ask("findOptions", wanted)
    filled = Filled(field, facts, lambda actual: actual == found["indexes"])
    if not facts["widget"]:
        await field.frame.call("chooseOptions", field.id, found["indexes"])
    elif not filled.holds(facts["value"]):
        widget = Element(field.frame, facts["widget"])
        if facts["role"] == "listbox":
            raise NotActionable(
                f"{facts['what']} is hidden behind a widget that keeps its own choices.",
                next=f"/clickAt {search_for(search, widget).locator}, then each option.",
            )
        await _open_and_choose(search, widget, found["label"])
    return filled


async def fill_custom(search: Search, field: Element, facts: Json, label: str) -> Filled:
    filled = Filled(field, facts, lambda actual: shows_choice(actual, label, facts["value"], options))
    options = await _open_and_choose(search, field, label)
    return filled


async def _open_and_choose(search: Search, dropdown: Element, label: str) -> list[str]:
    if not await dropdown.frame.call("beforeOpening", dropdown.id):
        await mouse.click(search_for(search, dropdown))
    return await choose_open_option(search, dropdown, label)


async def choose_open_option(search: Search, dropdown: Element, label: str) -> list[str]:
    """Returns the labels that were on offer."""
    frame = dropdown.frame
    page = replace(search, locator=":root", root=frame)  # opening may have replaced the dropdown itself
    _, option = await page.until_ready(lambda _: frame.call("findOpenOption", dropdown.id, label))
    await mouse.click(search_for(search, Element(frame, option["id"])))
    return list(option["names"])

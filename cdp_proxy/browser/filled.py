"""A field that has been given a value, and the check that it holds it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from cdp_proxy.browser.actionable import Search
from cdp_proxy.browser.locators import Element
from cdp_proxy.browser.masks import squeezed
from cdp_proxy.browser.tab import Tab
from cdp_proxy.browser.waiting import within
from cdp_proxy.connection.link import Json
from cdp_proxy.errors import DialogOpen, DocumentGone, NotActionable, TabClosed

_READ_BACK_PATIENCE = 0.4


def search_for(search: Search, element: Element) -> Search:
    return replace(search, locator=search.tab.record.refs.name(element.frame.document, element.id))


@dataclass
class Filled:
    field: Element
    facts: Json
    holds: Callable[[Any], bool]
    reformatted: str | None = None  # what an input mask made of the text
    timer_set_at: float | None = None  # when the page answered the text by scheduling something

    def __post_init__(self) -> None:
        self._document = self.field.frame.document

    def is_out_of_sight(self, tab: Tab) -> bool:
        frame = self.field.frame
        return bool(frame.document is not self._document or frame.navigating or tab.session.obstacle)

    async def ask(self, tab: Tab, function: str, *arguments: object) -> Any:
        """None once the field has gone for good, or its page is leaving: it has then taken the value."""
        if self.is_out_of_sight(tab):
            return None
        try:
            return await self.field.frame.call(function, self.field.id, *arguments)
        except (DialogOpen, DocumentGone, TabClosed):
            return None

    async def wrong_value(self, tab: Tab) -> Any:
        """What it holds in place of the value, or None."""
        actual = await self.ask(tab, "readField")

        async def read_until_it_holds() -> None:
            nonlocal actual
            while actual is not None and not self.holds(actual):
                await tab.changed(patience=0.05)
                actual = await self.ask(tab, "readField")

        if await within(_READ_BACK_PATIENCE, read_until_it_holds()) or self.is_out_of_sight(tab):
            return None
        return actual

    def refusal(self, actual: Any, restored: bool = False) -> NotActionable:
        actual = squeezed(actual) if self.facts["kind"] in ("rich", "dropdown") else actual
        shown = "something else" if self.facts["secret"] else json.dumps(actual, ensure_ascii=False)[:300]
        held = "went back" if self.facts["kind"] == "select" else f"holds {shown}"
        held = f"became {shown}, so the old value was put back" if restored else held
        return NotActionable(f"{self.facts['what']} did not take the value: it {held}.")

    async def verify(self, tab: Tab) -> None:
        if (actual := await self.wrong_value(tab)) is not None:
            raise self.refusal(actual)

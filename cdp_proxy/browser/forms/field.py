"""A field that is being filled, and the check that it holds its value."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, Concatenate, ParamSpec, TypeVar

from cdp_proxy.browser.forms.masks import collapse_whitespace
from cdp_proxy.browser.locate.locator import Locator
from cdp_proxy.browser.page.frames import Element
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.concurrency import completes_within
from cdp_proxy.errors import BadRequest, DialogOpen, DocumentGone, NotActionable, TabClosed
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import READ_BACK_TIMEOUT

Value = bool | str | int | float | list[str]
P = ParamSpec("P")
T = TypeVar("T")


def as_text(value: Value) -> str:
    return value if isinstance(value, str) else json.dumps(value)


class FormField:
    holds: Callable[[Any], bool]  # whether what `readField` gives is the value; set by the kind's filler

    def __init__(self, locator: Locator, element: Element, facts: Json, last: bool) -> None:
        """`facts` are from `prepareField`. The `last` field of a call keeps the focus."""
        self.tab, self.locator, self.element, self.facts, self.last = (locator.tab, locator, element, facts, last)
        self.reformatted: str | None = None  # what an input mask made of the text
        self.timer_set_at: float | None = None  # when the page answered the text by scheduling something
        self._document = element.frame.document

    def locator_for(self, element: Element) -> Locator:
        return replace(self.locator, selector=self.tab.record.refs.name(element.frame.document, element.id))

    def require_text(self, value: Value) -> str:
        if isinstance(value, list | bool):
            raise BadRequest(f"{self.facts['what']} takes text, not {json.dumps(value)[:50]}.")
        return as_text(value)

    def is_out_of_sight(self) -> bool:
        frame = self.element.frame
        return bool(frame.document is not self._document or frame.navigating or self.tab.session.blocked_by)

    async def ask(
        self, script: Callable[Concatenate[Element, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T | None:
        """None once the field has gone for good, or its page is leaving: it has then taken the value."""
        if self.is_out_of_sight():
            return None
        try:
            return await script(self.element, *args, **kwargs)
        except (DialogOpen, DocumentGone, TabClosed):
            return None

    async def wrong_value(self) -> Any:
        """What it holds in place of the value, or None."""
        actual = await self.ask(scripts.read_field)

        async def read_until_it_holds() -> None:
            nonlocal actual
            while actual is not None and not self.holds(actual):
                await self.tab.changed(timeout=0.05)
                actual = await self.ask(scripts.read_field)

        if await completes_within(READ_BACK_TIMEOUT, read_until_it_holds()) or self.is_out_of_sight():
            return None
        return actual

    def refusal(self, actual: Any, restored: bool = False) -> NotActionable:
        actual = collapse_whitespace(actual) if self.facts["kind"] in ("rich", "dropdown") else actual
        shown = "something else" if self.facts["secret"] else json.dumps(actual, ensure_ascii=False)[:300]
        held = "went back" if self.facts["kind"] == "select" else f"holds {shown}"
        held = f"became {shown}, so the old value was put back" if restored else held
        return NotActionable(f"{self.facts['what']} did not take the value: it {held}.")

    async def expect(self, holds: Callable[[Any], bool]) -> None:
        self.holds = holds
        if (actual := await self.wrong_value()) is not None:
            raise self.refusal(actual)

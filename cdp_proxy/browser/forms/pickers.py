"""Dates, times, colours and ranges, whose native picker would open a window of its own."""

from cdp_proxy.browser.forms.field import FormField, Value
from cdp_proxy.browser.locate.locator import problem_error
from cdp_proxy.browser.page.scripts import scripts


async def fill_picker(field: FormField, value: Value) -> None:
    picked = await scripts.pick_value(field.element, field.require_text(value).strip())
    if picked is None or "problem" in picked:
        raise problem_error(picked)
    await field.expect(lambda actual: actual == picked["value"])

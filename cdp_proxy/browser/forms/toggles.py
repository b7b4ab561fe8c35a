"""Checkboxes, radio buttons and switches."""

from cdp_proxy.browser.forms.field import FormField, Value, as_text
from cdp_proxy.browser.input import mouse
from cdp_proxy.errors import BadRequest, NotActionable

_TRUTH = dict.fromkeys(("true", "1", "on", "yes"), True) | dict.fromkeys(("false", "0", "off", "no"), False)


async def fill_toggle(field: FormField, value: Value) -> None:
    if (wanted := _TRUTH.get(as_text(value).lower())) is None:
        raise BadRequest(f"{field.facts['what']} takes true or false.")
    if field.facts["value"] != wanted:
        if field.facts["role"] == "radio" and not wanted:
            raise NotActionable(f"{field.facts['what']} is cleared only by choosing another of its group.")
        await mouse.click(field.locator_for(field.element))
    await field.expect(lambda actual: actual == wanted)

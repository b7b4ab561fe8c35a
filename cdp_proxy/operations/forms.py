"""Operations that enter text and files."""

import asyncio
import contextlib

from pydantic import Field

from cdp_proxy.browser.forms.field import FormField, Value
from cdp_proxy.browser.forms.fill import confirm, fill_field, submit
from cdp_proxy.browser.forms.text_fields import catch_late_reset
from cdp_proxy.browser.forms.uploads import set_files
from cdp_proxy.browser.input import keyboard
from cdp_proxy.browser.input.keys import parse_keys
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import Needs, operation
from cdp_proxy.dispatch.files import existing_file
from cdp_proxy.errors import DocumentGone
from cdp_proxy.json_codec import Json
from cdp_proxy.operations.acting import ActionParams, act

MAX_TYPED = 10_000


class FillParams(ActionParams):
    fields: dict[str, Value] = Field(
        min_length=1, description="Locator to value: text, true or false, or a list for a multiple select."
    )
    submit: bool = Field(False, description="Press Enter in the last field afterwards.")


@operation("fill", Needs.FRAME, body="fields", reports_wall=True)
async def fill(call: Call, params: FillParams) -> Json:
    """Replaces the values of inputs, editors, selects and checkboxes, in order, and reads each back."""
    done: dict[str, FormField] = {}

    async def perform() -> Json:
        for locator, value in params.fields.items():
            call.error_details = {"field": locator, "filled": len(done)}
            last = len(done) == len(params.fields) - 1
            done[locator] = await fill_field(call.locator(locator), value, last)
        for locator, filled in list(done.items())[:-1]:
            call.error_details = {"field": locator, "filled": len(done)}
            with contextlib.suppress(DocumentGone):  # the last field has sent the form
                await confirm(filled, params.fields[locator])
        if params.submit:
            call.error_details = {"filled": len(done)}
            await submit(call.tab, list(done.values()))
        reformatted = {locator: each.reformatted for locator, each in done.items() if each.reformatted}
        return {"filled": len(done)} | ({"reformatted": reformatted} if reformatted else {})

    reply = await act(call, params, perform)
    if params.changes and not params.submit:  # afterwards, so that one wait serves both
        for earlier, (locator, filled) in enumerate(done.items()):
            call.error_details = reply | {"field": locator, "filled": earlier}
            await catch_late_reset(filled)
    return reply


class TypeParams(ActionParams):
    text: str = Field(min_length=1, max_length=MAX_TYPED, description="Any text; a line break presses Enter.")


@operation("type", Needs.PAGE, body="text", reports_wall=True)
async def type_(call: Call, params: TypeParams) -> Json:
    """Types into the focused element, key by key, after what it already holds."""

    async def perform() -> Json:
        await keyboard.type_text(call.tab, params.text)
        return {"typed": len(params.text)}

    return await act(call, params, perform)


class PressParams(ActionParams):
    keys: str = Field(max_length=MAX_TYPED, description="Such as Enter, Control+a, or several: Tab Tab Enter.")


@operation("press", Needs.PAGE, body="keys", reports_wall=True)
async def press(call: Call, params: PressParams) -> Json:
    """Presses keys on the focused element."""
    strokes = parse_keys(params.keys)

    async def perform() -> Json:
        await keyboard.press(call.tab, strokes)
        return {"pressed": len(strokes)}

    return await act(call, params, perform)


class FilesParams(ActionParams):
    selector: str = Field(description="Locator of a file input, or of the button that opens its chooser.")
    files: list[str] = Field(min_length=1, max_length=10_000, description="Absolute paths of existing files.")


@operation("setFiles", Needs.FRAME, body=("selector", "files"), local_files="files", reports_wall=True)
async def set_files_(call: Call, params: FilesParams) -> Json:
    """Uploads files, with no file dialog."""
    paths = await asyncio.to_thread(lambda: [existing_file(each) for each in params.files])

    async def perform() -> Json:
        await set_files(call.locator(params.selector), paths)
        return {"success": True, "files": len(paths)}

    return await act(call, params, perform)

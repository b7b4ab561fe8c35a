"""Real keyboard input, to whichever element has the focus."""

import re
from collections.abc import Iterator

from cdp_proxy.browser.input.input_dispatch import (
    Command,
    dispatch_confirmed,
    input_receipt,
    ready_for_input,
    send_input,
)
from cdp_proxy.browser.input.keys import KEYS, stroke
from cdp_proxy.browser.page.child_frames import register_children
from cdp_proxy.browser.page.frames import Element, Frame
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.errors import NotActionable
from cdp_proxy.json_codec import Json

_KEY_OR_OTHER_TEXT = re.compile(r"\r\n|[\r\n\t -~]|[^\r\n\t -~]+")
_CONTROL_KEYS = {"\r\n": "Enter", "\r": "Enter", "\n": "Enter", "\t": "Tab"}


def key_commands(events: list[Json]) -> list[Command]:
    return [("Input.dispatchKeyEvent", event) for event in events]


def strokes_for(text: str) -> Iterator[list[Command]]:
    """What no key makes is committed as an input method would, whole, so that emoji sequences stay joined."""
    for match in _KEY_OR_OTHER_TEXT.finditer(text):
        key = KEYS.get(_CONTROL_KEYS.get(match[0], match[0]))
        yield key_commands(stroke(key)) if key else [("Input.insertText", {"text": match[0]})]


def length_in_page(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


async def _focus(tab: Tab) -> tuple[Frame, Json]:
    frame = tab.frames.main
    while True:
        await register_children(frame)
        await ready_for_input(tab, frame)
        target = await scripts.keyboard_target(frame)
        if "frameId" not in target:
            return frame, target
        if (child := tab.frames.get(target["frameId"])) is None:
            raise NotActionable("The focus is in a frame that has left the page.")
        frame = child


async def _send(tab: Tab, frame: Frame, strokes: list[list[Command]], confirmable: bool) -> None:
    """Later keys go by the tab's session, and so follow the focus into other frames."""
    document = tab.frames.main.document
    await dispatch_confirmed(tab, frame, strokes[0], confirmable)
    for sent, commands in enumerate(strokes[1:], 1):
        if blocker := tab.session.blocked_by:
            raise blocker.copy(keysSent=sent)
        if tab.frames.main.document is not document or tab.frames.main.loading_since:
            raise NotActionable(f"The page navigated after {sent} of {len(strokes)} keys; the rest were not sent.")
        if not all(each.usable for each in tab.frames):
            with input_receipt((await _focus(tab))[0]):  # raises if the focus has moved to a forbidden frame
                pass
        await send_input(tab, tab.session, commands)


async def press(tab: Tab, strokes: list[list[Json]]) -> None:
    frame, _ = await _focus(tab)
    with input_receipt(frame):
        await _send(tab, frame, [key_commands(events) for events in strokes], confirmable=True)


async def type_text(tab: Tab, text: str) -> None:
    frame, target = await _focus(tab)
    with input_receipt(frame):
        if target.get("nothing"):
            raise NotActionable("No element has the focus.", next="Click the field first, or use /fill.")
        if target["refusal"]:
            raise NotActionable(f"{target['what']} {target['refusal']}.")
        changes = frame.document.changes
        await _send(tab, frame, list(strokes_for(text)), confirmable=True)
    shows = target["showsText"] and not _CONTROL_KEYS.keys() & set(text)
    if shows and not tab.session.blocked_by and not frame.navigating:
        value = await scripts.read_field(Element(frame, target["id"]))
        await _require_room(frame, target, text, value)
        if value == target["value"] and not target["hasSelection"] and frame.document.changes == changes:
            raise NotActionable(f"{target['what']} rejected the text: its value is unchanged.")


async def _require_room(frame: Frame, target: Json, text: str, value: str | None) -> None:
    """Known only afterwards: the boxes of a one-time code pass the focus on as they fill."""
    limit = target["maxLength"]
    if limit < 0 or value is None or length_in_page(value) < limit:
        return
    room = max(limit - length_in_page(target["value"]) + target["selected"], 0)
    if length_in_page(text) > room and await scripts.has_focus(Element(frame, target["id"])):
        raise NotActionable(f"{target['what']} takes at most {limit} characters, so only the first {room} were typed.")

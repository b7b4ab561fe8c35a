"""Gives files to a file input, directly or through the chooser that a click opens."""

import contextlib

from cdp_proxy.browser.input import mouse
from cdp_proxy.browser.locate.locator import Locator
from cdp_proxy.browser.page.frames import Element
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.concurrency import completes_within
from cdp_proxy.connection.session import Session
from cdp_proxy.errors import DialogOpen, NotActionable
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import ACTIONABLE_TIMEOUT


async def set_files(locator: Locator, paths: list[str]) -> None:
    tab = locator.tab
    element, found = await locator.until_ready(scripts.file_input_for)
    if "id" in found:
        object_id = (await scripts.element_of(Element(element.frame, found["id"]))).object_id
        try:
            await _give(element.frame.session, {"objectId": object_id}, found["multiple"], paths)
        finally:
            element.frame.session.post("Runtime.releaseObject", objectId=object_id)
        return
    tab.file_chooser = None
    await mouse.click(locator)
    await completes_within(ACTIONABLE_TIMEOUT, tab.until(lambda: tab.file_chooser))
    session, chooser = tab.take_file_chooser() or (tab.session, {})
    if "backendNodeId" not in chooser:
        raise NotActionable(
            "The element was clicked, but opened no chooser for a file input.",
            next="Name the file input itself, even if it is hidden: input[type=file].",
        )
    await _give(session, {"backendNodeId": chooser["backendNodeId"]}, chooser["mode"] == "selectMultiple", paths)


async def _give(session: Session, node: Json, multiple: bool, paths: list[str]) -> None:
    if len(paths) > 1 and not multiple:
        raise NotActionable(f"This input takes one file, not {len(paths)}.")
    session.require_unblocked()
    described = await session.send("DOM.describeNode", **node)
    if "webkitdirectory" in described["node"].get("attributes", [])[::2]:
        raise NotActionable("This input takes a folder, not files.", next="Look for the page's input for single files.")
    with contextlib.suppress(DialogOpen):  # raised by the page's handler, so the files have arrived
        await session.send("DOM.setFileInputFiles", files=paths, **node)

"""Gives files to a file input, directly or through the chooser that a click opens."""

import contextlib

from cdp_proxy.browser import mouse
from cdp_proxy.browser.actionable import PATIENCE, Search
from cdp_proxy.browser.waiting import within
from cdp_proxy.connection.link import Json, Session
from cdp_proxy.errors import DialogOpen, NotActionable


async def set_files(search: Search, paths: list[str]) -> None:
    tab = search.tab
    element, found = await search.ask("fileInputFor")
    if "id" in found:
        object_id = await element.frame.handle("elementOf", found["id"])
        try:
            await _give(element.frame.session, {"objectId": object_id}, found["multiple"], paths)
        finally:
            element.frame.session.post("Runtime.releaseObject", objectId=object_id)
        return
    tab.file_chooser = None
    await mouse.click(search)
    await within(PATIENCE, tab.until(lambda: tab.file_chooser))
    session, chooser = tab.take_file_chooser() or (tab.session, {})
    if "backendNodeId" not in chooser:
        raise NotActionable(
            "The element was clicked, but opened no chooser for a file input.",
            next="Name the file input itself, even if it is hidden: input[type=file].",
        )
    await _give(
        session, {"backendNodeId": chooser["backendNodeId"]}, chooser["mode"] == "selectMultiple", paths
    )


async def _give(session: Session, node: Json, multiple: bool, paths: list[str]) -> None:
    if len(paths) > 1 and not multiple:
        raise NotActionable(f"This input takes one file, not {len(paths)}.")
    if session.obstacle:
        raise session.obstacle.copy()
    described = await session.send("DOM.describeNode", **node)
    if "webkitdirectory" in described["node"].get("attributes", [])[::2]:
        raise NotActionable(
            "This input takes a folder, not files.", next="Look for the page's input for single files."
        )
    with contextlib.suppress(DialogOpen):  # raised by the page's handler, so the files have arrived
        await session.send("DOM.setFileInputFiles", files=paths, **node)

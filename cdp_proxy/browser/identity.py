"""Asks the browser which profile it is running."""

import contextlib

from cdp_proxy.browser.bundle import standalone_function
from cdp_proxy.browser.waiting import within
from cdp_proxy.connection.link import Link
from cdp_proxy.errors import CommandRefused

_PATIENCE = 10.0


async def profile_path(link: Link) -> str | None:
    """From chrome://version in a hidden target. None when this browser will not say."""
    found: list[str] = []

    async def ask(target_id: str) -> None:
        attached = await link.root.send("Target.attachToTarget", targetId=target_id, flatten=True)
        session = link.session(attached["sessionId"])
        await session.send("Page.navigate", url="chrome://version/")
        reply = await session.send(
            "Runtime.evaluate", expression=f"({standalone_function('profile_path')})()", awaitPromise=True
        )
        found.append(reply["result"].get("value", ""))

    with contextlib.suppress(CommandRefused):
        target = await link.root.send("Target.createTarget", url="about:blank", hidden=True, background=True)
        try:
            await within(_PATIENCE, ask(target["targetId"]))
        finally:
            link.root.post("Target.closeTarget", targetId=target["targetId"])
    return found[0] if found and found[0] else None

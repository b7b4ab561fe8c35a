"""Asks the browser which profile it is running."""

import contextlib

from cdp_proxy.browser.page.bundle import STANDALONE
from cdp_proxy.concurrency import completes_within
from cdp_proxy.connection.session import Connection
from cdp_proxy.errors import CommandRefused
from cdp_proxy.timeouts import PROFILE_TIMEOUT


async def profile_path(connection: Connection) -> str | None:
    """From chrome://version in a hidden target. None when this browser will not say."""
    found: list[str] = []

    async def ask(target_id: str) -> None:
        attached = await connection.root.send("Target.attachToTarget", targetId=target_id, flatten=True)
        session = connection.session(attached["sessionId"])
        await session.send("Page.navigate", url="chrome://version/")
        reply = await session.send(
            "Runtime.evaluate", expression=f"({STANDALONE['profile_path']})()", awaitPromise=True
        )
        found.append(reply["result"].get("value", ""))

    with contextlib.suppress(CommandRefused):
        target = await connection.root.send("Target.createTarget", url="about:blank", hidden=True, background=True)
        try:
            await completes_within(PROFILE_TIMEOUT, ask(target["targetId"]))
        finally:
            connection.root.post("Target.closeTarget", targetId=target["targetId"])
    return found[0] if found and found[0] else None

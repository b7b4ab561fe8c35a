"""Keeps agents in one profile. The browser itself would open each tab in the one that the person focused last."""

import contextlib
from typing import NamedTuple

from cdp_proxy.browser.page.bundle import STANDALONE
from cdp_proxy.concurrency import completes_within
from cdp_proxy.connection.session import Session
from cdp_proxy.errors import CommandRefused, WrongProfile
from cdp_proxy.timeouts import PROFILE_TIMEOUT
from discovery.profiles import ProfilePin


class ProfileInUse(NamedTuple):
    context_id: str | None  # lasts only while the profile is loaded
    path: str  # empty if the browser will not say


async def profile_in_use(root: Session) -> ProfileInUse:
    """The one that the person focused last, never incognito. Its path is from chrome://version, in a hidden target."""
    context_id = (await root.send("Target.getBrowserContexts")).get("defaultBrowserContextId")
    found: list[str] = []

    async def ask(target_id: str) -> None:
        attached = await root.send("Target.attachToTarget", targetId=target_id, flatten=True)
        session = root.connection.session(attached["sessionId"])
        await session.send("Page.navigate", url="chrome://version/")
        reply = await session.send("Runtime.evaluate", expression=f"{STANDALONE['profile_path']}()", awaitPromise=True)
        found.append(reply["result"].get("value", ""))

    with contextlib.suppress(CommandRefused):
        target_id = await _create_target(root, context_id, hidden=True)
        try:
            await completes_within(PROFILE_TIMEOUT, ask(target_id))
        finally:
            root.post("Target.closeTarget", targetId=target_id)
    return ProfileInUse(context_id, "".join(found))


async def _create_target(root: Session, context_id: str | None, **options: bool) -> str:
    """Refused unless that context is the profile in use, so a tab never lands in another."""
    place = {"browserContextId": context_id} if context_id else {}
    return str(
        (await root.send("Target.createTarget", url="about:blank", background=True, **place, **options))["targetId"]
    )


class AgentProfile:
    """The pinned profile, as one connection knows it."""

    def __init__(self, root: Session, pin: ProfilePin, in_use: ProfileInUse) -> None:
        self._root, self._pin = root, pin
        self._fits(in_use)

    async def context_id(self, with_tabs: set[str | None]) -> str | None:
        """None if the browser names no contexts. `with_tabs` are those that hold a tab now."""
        if not self._pin.found or (with_tabs and self._pin.context_id not in with_tabs | {None}):
            await self._look_again()
        return self._pin.context_id

    async def open_tab(self) -> str:
        if self._pin.found:
            with contextlib.suppress(CommandRefused):
                return await _create_target(self._root, self._pin.context_id)
        await self._look_again()  # another profile is in front, or ours was closed and opened again
        return await _create_target(self._root, self._pin.context_id)

    def _fits(self, in_use: ProfileInUse) -> bool:
        pin = self._pin
        if fits := (pin.found and in_use.context_id == pin.context_id) or pin.accepts(in_use.path):
            pin.found, pin.context_id = True, in_use.context_id
        return fits

    async def _look_again(self) -> None:
        in_use = await profile_in_use(self._root)
        # Without a folder to compare, another context can only be taken for another profile.
        unnamed = self._pin.found and not self._pin.folder and in_use.context_id != self._pin.context_id
        if unnamed or not self._fits(in_use):
            raise WrongProfile(
                f"Agents work in the profile {self._pin.label}, but the browser is in another.",
                next=f"Ask the person to click in a window of {self._pin.label}, or open one. Then try again.",
            )

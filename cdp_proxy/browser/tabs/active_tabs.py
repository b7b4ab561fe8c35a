"""Which tab the person has in front of each window, and putting it back when a pop-up takes its place."""

import asyncio
from collections.abc import Callable

from cdp_proxy.concurrency import BackgroundTasks
from cdp_proxy.connection.session import Session
from cdp_proxy.errors import CommandRefused
from cdp_proxy.json_codec import Json

_POLL_INTERVAL = 0.4  # the browser has no event for a change of front tab


class ActiveTabs:
    """`on_seen` gets the ids of the tab-type targets that the person has in front."""

    def __init__(self, root: Session, tasks: BackgroundTasks, on_seen: Callable[[set[str]], object]) -> None:
        self._root, self._tasks, self._on_seen = root, tasks, on_seen
        self.known = True  # browsers before 150 do not say
        self._windows: dict[str, Json] = {}  # by the id of its front tab
        self._intrusions = 0
        self._restoring = 0
        self._watcher: asyncio.Task[None] | None = None

    def is_active(self, tab_target_id: str | None) -> bool:
        return tab_target_id in self._windows

    def watch_while(self, needed: Callable[[], bool]) -> None:
        async def watch() -> None:
            while needed():
                await self.poll()
                await asyncio.sleep(_POLL_INTERVAL)

        if self._watcher is None or self._watcher.done():
            self._watcher = self._tasks.spawn(watch())

    def poll_soon(self) -> None:
        self._tasks.spawn(self.poll())

    async def poll(self) -> None:
        """What is seen while one of our pop-ups may be in front is not the person's choice, and is dropped."""
        if self._restoring:
            return
        intrusions = self._intrusions
        windows = await self._windows_now()
        if intrusions == self._intrusions:
            self._windows = windows
            self._on_seen(set(windows))

    def put_back(self, intruder_id: str, opener_id: str) -> None:
        self._intrusions += 1
        self._restoring += 1
        self._tasks.spawn(self._restore(intruder_id, opener_id))

    def remember(self) -> set[str]:
        return set(self._windows)

    async def bring_back(self, remembered: set[str]) -> None:
        for tab_target_id in remembered - set(await self._windows_now()):
            self._root.post("Target.activateTarget", targetId=tab_target_id)

    async def _windows_now(self) -> dict[str, Json]:
        tabs = (await self._root.send("Target.getTargets", filter=[{"type": "tab"}]))["targetInfos"]
        self.known = not tabs or any("tabActive" in tab.get("embedderData", {}) for tab in tabs)
        front = [tab["targetId"] for tab in tabs if tab.get("embedderData", {}).get("tabActive")]
        found = await asyncio.gather(*map(self._window_of, front))
        return {tab_target_id: window for tab_target_id, window in zip(front, found, strict=True) if window}

    async def _window_of(self, target_id: str) -> Json:
        try:
            return await self._root.send("Browser.getWindowForTarget", targetId=target_id)
        except CommandRefused:
            return {}

    async def _restore(self, intruder_id: str, opener_id: str) -> None:
        try:
            # The intruder's own window first; one that came in a new window took the focus from its opener's.
            places = await asyncio.gather(self._window_of(intruder_id), self._window_of(opener_id))
            for place in places:
                for tab_target_id, window in self._windows.items():
                    if window["windowId"] == place.get("windowId"):
                        await self._root.send("Target.activateTarget", targetId=tab_target_id)
                        if window["bounds"]["windowState"] == "minimized":
                            await self._minimise(window["windowId"])
                        return
        finally:
            self._restoring -= 1

    async def _minimise(self, window_id: int) -> None:
        await self._root.send("Browser.setWindowBounds", windowId=window_id, bounds={"windowState": "minimized"})

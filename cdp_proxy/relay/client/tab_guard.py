"""Closes the ways out of a confined tab that its Interceptor cannot see."""

import contextlib
import string
from collections.abc import Iterable
from pathlib import Path
from weakref import WeakSet

from cdp_proxy.browser.page.record import Download
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.browser.tabs.browser import Browser
from cdp_proxy.json_codec import Json
from cdp_proxy.relay.client.confinement import Origin

_LOOPBACK_HOSTS = ("{*.}?localhost{.}?", r"[\:\:]", r"[\:\:1]", r"[\:\:ffff\:*]")


def _websocket_rules(allowed: Iterable[Origin]) -> list[Json]:
    """No interception sees a WebSocket, but URL patterns can take it offline. The first to match wins."""

    def rule(authority: str, offline: bool, scheme: str = "ws{s}?") -> Json:
        unthrottled = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
        return {"urlPattern": f"{scheme}://{authority}/*", "offline": offline, **unthrottled}

    def escaped(host: str) -> str:
        return "[" + host.replace(":", r"\:") + "]" if ":" in host else host

    return [
        *(rule(f"{escaped(host)}:{port}", False, scheme.replace("http", "ws")) for scheme, host, port in allowed),
        *(rule(f"{host}:*", True) for host in _LOOPBACK_HOSTS),
        # A pattern cannot say 127.*, so every IPv4 address is cut off: four parts, and no letter at the end.
        *(rule(f"*{letter}:*", False) for letter in string.ascii_lowercase),
        rule("*.*.*.*:*", True),
    ]


class TabGuard:
    """Lives as long as one connection to the browser."""

    def __init__(self, allowed: Iterable[Origin], browser: Browser) -> None:
        self._browser, self._root = browser, browser.root
        self._rules = _websocket_rules(allowed)
        self._holding_documents = False
        self._guarded: WeakSet[Tab] = WeakSet()
        self._downloads: dict[str, Download] = {}
        self._root.on("Target.attachedToTarget", self._attached)
        self._root.on("Target.targetDestroyed", lambda _: self._hold_documents_while_needed())
        self._root.on("Fetch.requestPaused", self._document_requested)
        self._root.on("Browser.downloadWillBegin", self._download_began)
        self._root.on("Browser.downloadProgress", self._download_progressed)

    def _attached(self, event: Json) -> None:
        target_id = event["targetInfo"]["targetId"]
        if (record := self._browser.records.get(target_id)) and record.confinement:
            self._hold_documents_while_needed()
            self._browser.tasks.spawn(self._guarded_tab(target_id))

    async def _guarded_tab(self, target_id: str) -> Tab:
        tab = await self._browser.attach(target_id)
        if tab not in self._guarded:
            self._guarded.add(tab)
            tab.network.watching.acquire()  # the rules hold only while the Network domain is on
            tab.sessions.send_to_all("Network.emulateNetworkConditionsByRule", matchedNetworkConditions=self._rules)
        return tab

    def _hold_documents_while_needed(self) -> None:
        """A pop-up starts to load before it can be attached to, so only the browser as a whole can hold it back."""
        needed = any(record.confinement for record in self._browser.records.values())
        if needed and not self._holding_documents:
            self._root.post("Fetch.enable", patterns=[{"resourceType": "Document"}])
        elif self._holding_documents and not needed:
            self._root.post("Fetch.disable")
        self._holding_documents = needed

    def _document_requested(self, event: Json) -> None:
        record = self._browser.records.get(event.get("frameId", ""))
        if record and record.confinement and record.opener:
            self._browser.tasks.spawn(self._judge_popup(event))
        else:
            self._root.post("Fetch.continueRequest", requestId=event["requestId"])

    async def _judge_popup(self, event: Json) -> None:
        tab = await self._guarded_tab(event["frameId"])
        await tab.interceptor.judge(self._root, event)

    def _download_began(self, event: Json) -> None:
        for record in self._browser.records.values():
            if record.confinement and record.downloads and record.downloads[-1].guid == event["guid"]:
                self._downloads[event["guid"]] = record.downloads[-1]

    def _download_progressed(self, event: Json) -> None:
        """A small download can be complete before the order to cancel it arrives."""
        if event["state"] != "inProgress" and (download := self._downloads.pop(event["guid"], None)):
            path, download.path = download.path, None
            with contextlib.suppress(OSError):
                if path:
                    Path(path).unlink()
                    download.state = "canceled"

"""Follows downloads without changing where the browser puts them."""

from collections.abc import Callable
from dataclasses import dataclass

from cdp_proxy.browser.waiting import Pulse
from cdp_proxy.connection.link import Json, Session

KEPT_DOWNLOADS = 200


@dataclass(eq=False)
class Download:
    guid: str
    url: str
    filename: str
    state: str = "inProgress"
    received: int = 0
    path: str | None = None

    @property
    def ended(self) -> bool:
        return self.state != "inProgress"

    def as_json(self) -> Json:
        reply = {
            "url": self.url[:2000],
            "filename": self.filename,
            "state": self.state,
            "bytes": self.received,
        }
        return {**reply, "path": self.path} if self.path else reply


class Downloads:
    """`claim(frame_id, download)` says whether a download is one of ours; the person's are not followed."""

    def __init__(self, root: Session, claim: Callable[[str, Download], bool]) -> None:
        self.progress = Pulse()
        self._claim = claim
        self._running: dict[str, Download] = {}
        root.on("Browser.downloadWillBegin", self._began)
        root.on("Browser.downloadProgress", self._progressed)
        root.link.on_close.append(lambda _: self._lose_track())
        root.post("Browser.setDownloadBehavior", behavior="default", eventsEnabled=True)

    def _began(self, event: Json) -> None:
        download = Download(event["guid"], event["url"], event["suggestedFilename"])
        if self._claim(event["frameId"], download):
            self._running[download.guid] = download

    def _progressed(self, event: Json) -> None:
        if download := self._running.get(event["guid"]):
            download.state, download.path = event["state"], event.get("filePath")
            download.received = int(event["receivedBytes"])
            if download.ended:
                del self._running[download.guid]
                self.progress.fire()

    def _lose_track(self) -> None:
        for download in self._running.values():
            download.state = "unknown"
        self.progress.fire()

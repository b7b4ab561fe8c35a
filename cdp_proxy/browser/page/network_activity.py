"""Which requests a page is still waiting for. The Network domain is costly, so it is on only while held."""

from time import monotonic

from cdp_proxy.browser.page.sessions import SessionGroup
from cdp_proxy.concurrency import Lease, Notifier
from cdp_proxy.connection.session import Session
from cdp_proxy.json_codec import Json

_BRINGS_CONTENT = {"XHR", "Fetch", "Script"}
_BODY_BUFFERS = {"maxTotalBufferSize": 64 << 20, "maxResourceBufferSize": 32 << 20, "maxPostDataSize": 1}


class NetworkActivity:
    def __init__(self, sessions: SessionGroup, updates: Notifier) -> None:
        self.watching = Lease(self._start, self._stop, linger=1.0)
        self.last_activity = 0.0
        self._sessions, self._updates = sessions, updates
        self._in_flight: dict[str, tuple[float, str]] = {}
        sessions.on("Network.requestWillBeSent", self._began)
        sessions.on("Network.responseReceived", self._answered)
        sessions.on("Network.loadingFinished", self._ended)
        sessions.on("Network.loadingFailed", self._ended)
        sessions.on("Page.frameNavigated", lambda _, event: self._drop(event["frame"]["id"]))
        sessions.on("Page.frameDetached", lambda _, event: self._drop(event["frameId"]))

    def has_pending(self, since: float = 0) -> bool:
        """Whether a request that may bring content, begun after `since`, is still open."""
        return any(began >= since for began, _ in self._in_flight.values())

    def _start(self) -> None:
        self._sessions.send_to_all("Network.enable", **_BODY_BUFFERS)

    def _stop(self) -> None:
        self._sessions.revoke("Network.enable", "Network.disable")
        self._in_flight.clear()

    def _began(self, _: Session, event: Json) -> None:
        # A worker's script has no loader, and its end is reported to the worker alone.
        if event.get("type") in _BRINGS_CONTENT and event["loaderId"]:
            self.last_activity = monotonic()
            self._in_flight[event["requestId"]] = (self.last_activity, event.get("frameId", ""))
            self._updates.notify()

    def _answered(self, session: Session, event: Json) -> None:
        # A stream never ends, and a fetch whose body nobody reads is never reported as finished.
        response = event["response"]
        if response["mimeType"] == "text/event-stream":
            self._ended(session, event)
        elif event["type"] == "Fetch" and any(name.lower() == "content-length" for name in response["headers"]):
            session.connection.loop.call_later(0.25, self._ended, session, {"requestId": event["requestId"]})

    def _ended(self, _: Session, event: Json) -> None:
        if self._in_flight.pop(event["requestId"], None):
            self.last_activity = monotonic()
            self._updates.notify()

    def _drop(self, frame_id: str) -> None:
        self._in_flight = {key: entry for key, entry in self._in_flight.items() if entry[1] != frame_id}

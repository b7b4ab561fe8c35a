"""Sees each document's response, for its status and headers, and stops requests that policy forbids."""

import re
from collections import Counter
from time import monotonic

from cdp_proxy.browser.page.frame_tree import FrameTree
from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.page.sessions import SessionGroup
from cdp_proxy.concurrency import BackgroundTasks
from cdp_proxy.connection.session import Session
from cdp_proxy.json_codec import Json

_LOOP_LOADS = 4
_LOOP_GAP = 1.5


def _net_error(reason: str) -> str:
    """ConnectionRefused, in the words that navigations use: net::ERR_CONNECTION_REFUSED."""
    return reason and "net::ERR" + re.sub("([A-Z])", r"_\1", reason).upper()


class Interceptor:
    def __init__(self, sessions: SessionGroup, frames: FrameTree, record: TabRecord, tasks: BackgroundTasks) -> None:
        self.refusal: str | None = None  # why the main frame's latest request was stopped
        self._frames, self._record, self._tasks = frames, record, tasks
        self.loads: Counter[str] = Counter()  # of each address, in quick succession, since the last call
        self._last_load = 0.0
        self.intercepting = False
        self._request = ("", "")  # the id and address of the main frame's latest
        sessions.on("Fetch.requestPaused", self._paused)
        sessions.on("Network.requestWillBeSent", self._sent)
        sessions.on("Network.responseReceived", self._answered)
        sessions.on("Network.loadingFailed", self._failed)

    def intercept(self, sessions: SessionGroup) -> None:
        """Each document then waits for the daemon. Without this, only the Network domain shows the responses."""
        own_ports = (
            {"urlPattern": f"*:{port}/*", "resourceType": "Document"} for port in self._frames.policy.own_ports
        )
        requests = [{"urlPattern": "*"}] if self._record.confinement else own_ports
        sessions.send_to_all(
            "Fetch.enable", patterns=[{"resourceType": "Document", "requestStage": "Response"}, *requests]
        )
        self.intercepting = True

    def _paused(self, session: Session, event: Json) -> None:
        if "responseStatusCode" not in event and "responseErrorReason" not in event:
            self._tasks.spawn(self.judge(session, event))
            return
        if self._is_reload_loop(event):
            session.post("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")
            return
        session.post("Fetch.continueRequest", requestId=event["requestId"])
        self._frames.responses[event["frameId"]] = {
            "url": event["request"]["url"],
            "status": event.get("responseStatusCode", 0),
            "headers": {each["name"].lower(): each["value"] for each in event.get("responseHeaders", ())},
            "error": _net_error(event.get("responseErrorReason", "")),
        }

    def _answered(self, _: Session, event: Json) -> None:
        """No interception sees what a service worker answers."""
        response = event["response"]
        if event["type"] == "Document" and (response.get("fromServiceWorker") or not self.intercepting):
            headers = {name.lower(): value for name, value in response["headers"].items()}
            facts = {"url": response["url"], "status": response["status"], "headers": headers, "error": ""}
            self._frames.responses[event["frameId"]] = facts

    def _sent(self, _: Session, event: Json) -> None:
        if event.get("type") == "Document" and event["frameId"] == self._frames.main.id:
            self._request = event["requestId"], event["request"]["url"]

    def _failed(self, _: Session, event: Json) -> None:
        request_id, url = self._request
        if event["requestId"] == request_id and not self.intercepting and not event.get("canceled"):
            answered = self._frames.responses.get(self._frames.main.id, {})
            known = answered if answered.get("url") == url else {"url": url, "status": 0, "headers": {}}
            self._frames.responses[self._frames.main.id] = known | {"error": event["errorText"]}

    def _is_reload_loop(self, event: Json) -> bool:
        """A wall that rejects the browser's answer reloads for ever, and would never hold still to be judged."""
        is_page = event["frameId"] == self._frames.main.id and event.get("responseStatusCode", 0) // 100 != 3
        if not is_page or not self._record.ownership.disposable:
            return False
        if monotonic() - self._last_load > _LOOP_GAP:
            self.loads.clear()
        self._last_load = monotonic()
        self.loads[event["request"]["url"]] += 1
        return self.loads[event["request"]["url"]] > _LOOP_LOADS

    async def judge(self, session: Session, event: Json) -> None:
        url, confinement = event["request"]["url"], self._record.confinement
        refusal = self._frames.policy.refusal(url) if confinement or self._record.ownership.disposable else None
        if confinement and not refusal:
            refusal = await confinement.request_refusal(url)
        if event["frameId"] == self._frames.main.id and event["resourceType"] == "Document":
            self.refusal = refusal
        if refusal:
            session.post("Fetch.failRequest", requestId=event["requestId"], errorReason="BlockedByClient")
        else:
            session.post("Fetch.continueRequest", requestId=event["requestId"])

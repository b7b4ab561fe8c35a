"""Sees each document's response, for its status and headers, and stops requests that policy forbids."""

from cdp_proxy.browser.frame_tree import FrameTree
from cdp_proxy.browser.records import TabRecord
from cdp_proxy.browser.sessions import SessionGroup
from cdp_proxy.browser.waiting import Tasks
from cdp_proxy.connection.link import Json, Session


class Gate:
    def __init__(self, sessions: SessionGroup, frames: FrameTree, record: TabRecord, tasks: Tasks) -> None:
        self.refusal: str | None = None  # why the main frame's latest request was stopped
        self._frames, self._record, self._tasks = frames, record, tasks
        patterns: list[Json] = [{"resourceType": "Document", "requestStage": "Response"}]
        if record.confinement:
            patterns.append({"urlPattern": "*"})
        elif record.managed:
            patterns += [
                {"urlPattern": f"*:{port}/*", "resourceType": "Document"} for port in frames.policy.own_ports
            ]
        sessions.on("Fetch.requestPaused", self._paused)
        sessions.always("Fetch.enable", patterns=patterns)

    def _paused(self, session: Session, event: Json) -> None:
        if "responseStatusCode" not in event and "responseErrorReason" not in event:
            self._tasks.spawn(self._judge(session, event))
            return
        session.post("Fetch.continueRequest", requestId=event["requestId"])
        self._frames.responses[event["frameId"]] = {
            "url": event["request"]["url"],
            "status": event.get("responseStatusCode", 0),
            "headers": {each["name"].lower(): each["value"] for each in event.get("responseHeaders", ())},
            "error": event.get("responseErrorReason", ""),
        }

    async def _judge(self, session: Session, event: Json) -> None:
        url, confinement = event["request"]["url"], self._record.confinement
        refusal = self._frames.policy.refusal(url) if confinement or self._record.disposable else None
        if confinement and not refusal:
            refusal = await confinement.request_refusal(url)
        if event["frameId"] == self._frames.main.id and event["resourceType"] == "Document":
            self.refusal = refusal
        if refusal:
            session.post("Fetch.failRequest", requestId=event["requestId"], errorReason="BlockedByClient")
        else:
            session.post("Fetch.continueRequest", requestId=event["requestId"])

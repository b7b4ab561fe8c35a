"""A bounded record of a tab's console and requests, kept once somebody asks for it."""

import base64
import itertools
from collections import deque

from cdp_proxy.browser.page.isolated_world import describe_exception
from cdp_proxy.browser.page.network_activity import NetworkActivity
from cdp_proxy.browser.page.sessions import SessionGroup
from cdp_proxy.connection.session import Session
from cdp_proxy.errors import BadRequest, CommandRefused
from cdp_proxy.json_codec import Json

KEPT_ENTRIES = 500
_LONGEST_TEXT = 2000
_SECRET_HEADERS = ("cookie", "auth", "token", "api-key", "apikey", "secret", "session")


def _shown(value: Json) -> str:
    if "preview" in value and value.get("subtype") in (None, "array"):
        properties = value["preview"]["properties"]
        if value.get("subtype") == "array":
            return "[" + ", ".join(each.get("value", "") for each in properties) + "]"
        return "{" + ", ".join(f"{each['name']}: {each.get('value', '')}" for each in properties) + "}"
    shown = value.get("description", value.get("value", value["type"]))
    return "null" if shown is None else str(shown).lower() if isinstance(shown, bool) else str(shown)


def masked(headers: dict[str, str]) -> dict[str, str]:
    return {
        name.lower(): "***" if any(word in name.lower() for word in _SECRET_HEADERS) else value[:_LONGEST_TEXT]
        for name, value in headers.items()
    }


class ConsoleRecorder:
    def __init__(self, sessions: SessionGroup) -> None:
        self.entries: deque[Json] = deque(maxlen=KEPT_ENTRIES)
        self.total = 0
        sessions.on("Runtime.consoleAPICalled", self._printed)
        sessions.on("Runtime.exceptionThrown", self._threw)
        sessions.on("Log.entryAdded", self._reported)
        sessions.send_to_all("Runtime.enable")
        sessions.send_to_all("Log.enable")

    def _add(self, session: Session, level: str, text: str) -> None:
        self.total += 1
        self.entries.append({"level": level, "text": text[:_LONGEST_TEXT]})
        if self.total % 100 == 0:  # the page cannot free logged objects while we hold them
            session.post("Runtime.releaseObjectGroup", objectGroup="console")

    def _printed(self, session: Session, event: Json) -> None:
        self._add(session, event["type"], " ".join(map(_shown, event["args"])))

    def _threw(self, session: Session, event: Json) -> None:
        self._add(session, "error", describe_exception(event["exceptionDetails"]))

    def _reported(self, session: Session, event: Json) -> None:
        entry = event["entry"]
        self._add(session, entry["level"], f"{entry['text']} {entry.get('url', '')}".strip())


class RequestRecorder:
    def __init__(self, sessions: SessionGroup, network: NetworkActivity) -> None:
        self.total = 0
        self._numbers = itertools.count(1)
        self._by_request: dict[str, tuple[Session, Json, Json]] = {}
        sessions.on("Network.requestWillBeSent", self._sent)
        sessions.on("Network.responseReceived", self._answered)
        sessions.on("Network.loadingFailed", self._failed)
        network.watching.acquire()

    @property
    def entries(self) -> list[Json]:
        return [entry for _, entry, _ in self._by_request.values()]

    async def detail(self, wanted: str) -> Json:
        for request_id, (session, entry, headers) in self._by_request.items():
            if entry["id"] == wanted:
                return entry | headers | await self._body(session, request_id)
        raise BadRequest(f"No request {wanted!r} is on record.", next="GET /requests lists them.")

    async def _body(self, session: Session, request_id: str) -> Json:
        try:
            reply = await session.send("Network.getResponseBody", requestId=request_id)
        except CommandRefused:
            raise BadRequest("The browser holds no body for it: unfinished, empty or since discarded.") from None
        if not reply["base64Encoded"]:
            return {"body": reply["body"]}
        try:
            return {"body": base64.b64decode(reply["body"]).decode()}
        except UnicodeDecodeError:
            return {"body": reply["body"], "base64": True}

    def _sent(self, session: Session, event: Json) -> None:
        request = event["request"]
        if request["url"].startswith("data:"):
            return
        if "redirectResponse" in event and (hop := self._by_request.pop(event["requestId"], None)):
            hop[1]["status"] = event["redirectResponse"]["status"]
            self._by_request[f"redirect {hop[1]['id']}"] = hop
        self.total = next(self._numbers)
        entry = {
            "id": f"r{self.total}",
            "method": request["method"],
            "url": request["url"][:_LONGEST_TEXT],
            "type": event.get("type", "Other").lower(),
        }
        self._by_request[event["requestId"]] = (session, entry, {"requestHeaders": masked(request["headers"])})
        if len(self._by_request) > KEPT_ENTRIES:
            del self._by_request[next(iter(self._by_request))]

    def _answered(self, _: Session, event: Json) -> None:
        if known := self._by_request.get(event["requestId"]):
            known[1]["status"] = event["response"]["status"]
            known[2]["responseHeaders"] = masked(event["response"]["headers"])

    def _failed(self, _: Session, event: Json) -> None:
        if known := self._by_request.get(event["requestId"]):
            known[1]["error"] = event["errorText"]

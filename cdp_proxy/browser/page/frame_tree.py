"""Keeps a tab's frames, and how far each has loaded, in step with the browser's events."""

from collections import deque
from collections.abc import Iterator
from time import monotonic

from cdp_proxy.browser.page.frames import Document, Frame, LoadState
from cdp_proxy.browser.page.isolated_world import SIGNAL
from cdp_proxy.browser.page.sessions import SessionGroup
from cdp_proxy.browser.policy.addresses import AddressPolicy, host_and_port
from cdp_proxy.concurrency import BackgroundTasks, Notifier
from cdp_proxy.connection.session import Session
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import NAVIGATION_START_TIMEOUT

_CACHED_PAGES = 10  # more than the back/forward cache holds
_LOAD_STATES = {"DOMContentLoaded": LoadState.INTERACTIVE, "load": LoadState.COMPLETE}


class FrameTree:
    def __init__(
        self, main_id: str, sessions: SessionGroup, policy: AddressPolicy, updates: Notifier, tasks: BackgroundTasks
    ) -> None:
        self.policy = policy
        self.changes = 0  # signals of DOM changes, and navigations, in any frame
        self.print_requests = 0
        self.responses: dict[str, Json] = {}  # by frame id: the response whose document has yet to commit
        self._left: deque[tuple[str, int, dict[str, str]]] = deque(maxlen=_CACHED_PAGES)
        self._frames: dict[str, Frame] = {}
        self.main = self._place({"id": main_id}, sessions.page)
        self._sessions, self._updates, self._tasks = sessions, updates, tasks
        sessions.on_frame_session = self._moved_to_own_process
        sessions.on("Page.frameAttached", self._attached)
        sessions.on("Page.frameDetached", self._detached)
        sessions.on("Page.frameNavigated", self._committed)
        sessions.on("Page.documentOpened", self._rewritten)
        sessions.on("Page.navigatedWithinDocument", self._moved_within_document)
        sessions.on("Page.frameRequestedNavigation", self._requested)
        sessions.on("Page.frameStartedNavigating", self._started)
        sessions.on("Page.frameStoppedLoading", self._stopped)
        sessions.on("Page.downloadWillBegin", self._became_download)
        sessions.on("Page.lifecycleEvent", self._progressed)
        sessions.on("Runtime.bindingCalled", self._signalled)

    def __iter__(self) -> Iterator[Frame]:
        return iter(list(self._frames.values()))

    def get(self, frame_id: str) -> Frame | None:
        return self._frames.get(frame_id)

    async def load(self, session: Session) -> None:
        """Learns the frames that were there before we listened. What events have said since is newer."""
        nodes = [(await session.send("Page.getFrameTree"))["frameTree"]]
        self._recognise_main(session, nodes[0]["frame"])
        for node in nodes:
            frame = self._frames.get(node["frame"]["id"]) or self._place(node["frame"], session)
            if not frame.document.loader_id and frame.session is session:
                self._describe(frame, node["frame"])
            nodes += node.get("childFrames", [])
        self._updates.notify()

    def _recognise_main(self, session: Session, described: Json) -> None:
        """Once a tab has shown a prerendered page, its main frame no longer has the tab's id."""
        main = self.main
        if session is main.session and "parentId" not in described and described["id"] != main.id:
            del self._frames[main.id]
            main.id = described["id"]
            self._frames[main.id] = main
            session.post("Page.setLifecycleEventsEnabled", enabled=True)  # tells again how far it has loaded

    def _place(self, described: Json, session: Session) -> Frame:
        frame = self._frames.get(described["id"])
        if frame is None:
            frame = self._frames[described["id"]] = Frame(described["id"], session, self._frames, self.policy)
        frame.session = session
        frame.parent_id = described.get("parentId", frame.parent_id)
        return frame

    def _describe(self, frame: Frame, described: Json) -> None:
        document = frame.document
        frame.url = described.get("unreachableUrl") or described["url"] + described.get("urlFragment", "")
        document.loader_id = described["loaderId"]
        document.unreachable = "unreachableUrl" in described
        document.site = described.get("domainAndRegistry") or host_and_port(frame.url)[0]

    def _remove(self, frame: Frame) -> None:
        for child in frame.children:
            self._remove(child)
        frame.document = Document()
        frame.loading_since = frame.requested_at = None
        del self._frames[frame.id]
        self.responses.pop(frame.id, None)
        if parent := frame.parent:
            parent.document.registered_frames.discard(frame.id)

    def _changed(self) -> None:
        self.changes += 1
        self._updates.notify()

    def _attached(self, session: Session, event: Json) -> None:
        self._place({"id": event["frameId"], "parentId": event["parentFrameId"]}, session)

    def _moved_to_own_process(self, session: Session, target: Json) -> None:
        frame = self._place({"id": target["targetId"]}, session)
        frame.parent_id = frame.parent_id or target.get("parentFrameId")
        frame.url, frame.document = target["url"], Document()
        self._tasks.spawn(self.load(session))

    def _detached(self, _: Session, event: Json) -> None:
        if event["reason"] == "remove" and (frame := self.get(event["frameId"])):
            self._remove(frame)
            self._changed()

    def _committed(self, session: Session, event: Json) -> None:
        self._recognise_main(session, event["frame"])
        frame = self._place(event["frame"], session)
        for child in frame.children:
            self._remove(child)
        if frame is self.main:
            self._left.append((frame.document.loader_id, frame.document.status, frame.document.headers))
        frame.document = document = Document()
        frame.loading_since = frame.requested_at = None
        frame.moves += 1
        self._describe(frame, event["frame"])
        response = self.responses.pop(frame.id, None)
        if event["type"] == "BackForwardCacheRestore":
            document.load_state = LoadState.COMPLETE
            for loader_id, status, headers in self._left:
                if loader_id == document.loader_id:
                    document.status, document.headers = status, headers
            for each in self._sessions:
                self._tasks.spawn(self.load(each))
        elif response and response["url"] == frame.url.partition("#")[0]:
            document.status, document.headers = response["status"], response["headers"]
            document.error_text = response["error"]
        self._changed()

    def _rewritten(self, _: Session, event: Json) -> None:
        if frame := self.get(event["frame"]["id"]):
            self._describe(frame, event["frame"])

    def _moved_within_document(self, _: Session, event: Json) -> None:
        if frame := self.get(event["frameId"]):
            frame.url, frame.requested_at = event["url"], None
            frame.moves += 1
            self._changed()

    def _requested(self, session: Session, event: Json) -> None:
        if event["disposition"] == "currentTab" and (frame := self.get(event["frameId"])):
            frame.requested_at = monotonic()
            frame.navigations += 1
            session.connection.loop.call_later(NAVIGATION_START_TIMEOUT + 0.02, self._updates.notify)
            self._updates.notify()

    def _started(self, _: Session, event: Json) -> None:
        if frame := self.get(event["frameId"]):
            frame.requested_at = None
            if "samedocument" not in event["navigationType"].lower():
                frame.loading_since = monotonic()
                frame.navigations += 1
            self._updates.notify()

    def _stopped(self, _: Session, event: Json) -> None:
        if frame := self.get(event["frameId"]):
            frame.loading_since = None
            frame.document.load_state = LoadState.COMPLETE  # after window.stop() this is the only event
            self._updates.notify()

    def _became_download(self, _: Session, event: Json) -> None:
        if frame := self.get(event["frameId"]):
            frame.loading_since = frame.requested_at = None
            self._updates.notify()

    def _progressed(self, _: Session, event: Json) -> None:
        load_state, frame = _LOAD_STATES.get(event["name"]), self.get(event["frameId"])
        if load_state and frame and frame.document.loader_id in ("", event["loaderId"]):
            frame.document.load_state = max(load_state, frame.document.load_state)
            self._changed()

    def _signalled(self, session: Session, event: Json) -> None:
        for frame in self._frames.values():
            document = frame.document
            if event["name"] == SIGNAL and frame.session is session:
                if document.context_id != event["executionContextId"]:
                    continue
                if event["payload"] == "changed":
                    document.changes += 1
                    document.unchanged_since = None
                    self._changed()
                elif event["payload"] == "print":
                    self.print_requests += 1
                    self._updates.notify()
                else:
                    document.input_receipt = event["payload"]
                    self._updates.notify()

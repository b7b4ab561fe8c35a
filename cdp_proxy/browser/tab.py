"""An attached tab: its parts, and what can stand in the way of a call to it."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import cached_property

from cdp_proxy.browser.addresses import AddressPolicy
from cdp_proxy.browser.frame_tree import FrameTree
from cdp_proxy.browser.gate import Gate
from cdp_proxy.browser.presence import Presence
from cdp_proxy.browser.recorder import ConsoleRecorder, RequestRecorder
from cdp_proxy.browser.records import TabRecord
from cdp_proxy.browser.sessions import SessionGroup
from cdp_proxy.browser.traffic import Traffic
from cdp_proxy.browser.waiting import Pulse, Tasks, within
from cdp_proxy.connection.link import Json, Session
from cdp_proxy.errors import Busy, DialogOpen, ProxyError, TabCrashed, Timeout

_FIRST_ANSWER_PATIENCE = 5.0
_COALESCE = 0.01


class Tab:
    def __init__(self, target_id: str, session: Session, record: TabRecord, policy: AddressPolicy) -> None:
        self.id, self.session, self.record = target_id, session, record
        self.pulse = Pulse()
        self.tasks = Tasks()
        self.input_lock = asyncio.Lock()
        self.capture_lock = asyncio.Lock()
        self.dialog: Json | None = None
        self.default_answer = ""
        self.dismisses_dialogs = False  # for a tab that no caller could answer
        self.file_chooser: tuple[Session, Json] | None = None
        self.popups: deque[str] = deque(maxlen=20)
        self.expected_popup_url: str | None = None
        self.on_took_front: Callable[[], object] = lambda: None
        self._answered = False
        self.sessions = sessions = SessionGroup(session)
        self.frames = FrameTree(target_id, sessions, policy, self.pulse, self.tasks)
        self.traffic = Traffic(sessions, self.pulse)
        sessions.on("Page.javascriptDialogOpening", self._dialog_opened)
        sessions.on("Page.javascriptDialogClosed", self._dialog_closed)
        sessions.on("Page.fileChooserOpened", self._chooser_opened)
        sessions.on("Page.frameRequestedNavigation", self._navigation_requested)
        sessions.on("Inspector.targetCrashed", self._crashed)
        sessions.on("Inspector.targetReloadedAfterCrash", self._revived)
        sessions.always("Inspector.enable")
        sessions.always("Page.enable")
        sessions.always("Page.setLifecycleEventsEnabled", enabled=True)
        sessions.always("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, flatten=True)
        self.gate = Gate(sessions, self.frames, record, self.tasks)
        self.presence = Presence(sessions, record)

    @cached_property
    def console(self) -> ConsoleRecorder:
        """Starts recording on first use, as does `requests`."""
        return ConsoleRecorder(self.sessions)

    @cached_property
    def requests(self) -> RequestRecorder:
        return RequestRecorder(self.sessions, self.traffic)

    def check(self) -> None:
        """Raises whatever keeps calls from reaching the page."""
        if obstacle := self.session.obstacle:
            raise obstacle.copy()
        self.require_not_with_person()

    def require_not_with_person(self) -> None:
        if self.record.with_person:
            raise Busy(
                "The person has this tab.", next="GET /handoff?id=…&waitMs=… waits until they are done."
            )

    async def ready(self, patient: bool = False) -> None:
        """Waits for the page's first answer. A tab that was stuck before we attached never gives one."""
        self.check()
        if self._answered:
            return
        loading = self.frames.load(self.session)
        if patient:
            await loading
        elif not await within(_FIRST_ANSWER_PATIENCE, loading):
            raise Timeout(
                "The tab does not answer: it is discarded, stuck in a script, showing a dialog or still connecting.",
                next="GET /reload revives a discarded tab.",
            )
        self._answered = True

    async def until(self, holds: Callable[[], object]) -> None:
        """Waits on the tab's events, and fails as soon as the tab closes, crashes or shows a dialog."""
        while not holds():
            if obstacle := self.session.obstacle:
                raise obstacle.copy()
            await self.pulse.wait()

    async def changed(self, patience: float = 0.1) -> None:
        """Returns at the next DOM change or navigation, or after `patience`: styles change unannounced."""
        seen = self.frames.changes
        if await within(patience, self.until(lambda: self.frames.changes != seen)):
            await asyncio.sleep(_COALESCE)  # or a page that never rests would keep its watcher spinning
        self.check()

    def take_file_chooser(self) -> tuple[Session, Json] | None:
        chooser, self.file_chooser = self.file_chooser, None
        return chooser

    def stop_runaway_script(self, patience: float) -> None:
        """Ends the running script if the page goes on not answering for `patience` seconds."""

        async def free(session: Session) -> None:
            answered = await within(patience, session.send("Page.getFrameTree"))
            if not answered and not self.frames.main.navigating:
                session.post("Runtime.terminateExecution")

        for session in self.sessions:
            self.tasks.spawn(free(session))

    def close(self, reason: ProxyError) -> None:
        self.sessions.close(reason)
        self.presence.close()
        self.traffic.watching.cancel_timer()
        self.tasks.cancel()
        self.pulse.fire()

    def _dialog_opened(self, session: Session, event: Json) -> None:
        if event["type"] == "beforeunload" and self.record.disposable:
            session.post(
                "Page.handleJavaScriptDialog", accept=True
            )  # a pop-up that loaded before we attached
            self.on_took_front()
            return
        if self.dismisses_dialogs:
            session.post("Page.handleJavaScriptDialog", accept=False)
            return
        self.dialog = {"type": event["type"], "message": event["message"][:2000]}
        self.default_answer = event.get("defaultPrompt", "")
        self.sessions.obstruct(
            DialogOpen(f"The page is showing a dialog ({event['type']}).", dialog=self.dialog)
        )
        self.pulse.fire()

    def _dialog_closed(self, _: Session, event: Json) -> None:
        if self.dialog and self.dialog["type"] == "beforeunload" and not event["result"]:
            self.frames.main.loading_since = self.frames.main.requested_at = None
        if isinstance(self.session.obstacle, DialogOpen):
            self.sessions.obstruct(None)
        self.dialog = None
        self.pulse.fire()

    def _chooser_opened(self, session: Session, event: Json) -> None:
        self.file_chooser = (session, event)
        self.pulse.fire()

    def _navigation_requested(self, _: Session, event: Json) -> None:
        if event["disposition"] in ("newTab", "newWindow"):  # such a tab names no opener
            self.expected_popup_url = event["url"]
            self.pulse.fire()

    def _crashed(self, session: Session, _: Json) -> None:
        if session is self.session:
            self.dialog = None
            self.frames.main.loading_since = None
        session.obstruct(
            TabCrashed(f"The {'tab' if session is self.session else 'frame'}'s process crashed.")
        )
        self.pulse.fire()

    def _revived(self, session: Session, _: Json) -> None:
        session.obstruct(None)
        self.presence.restart_painting()
        self.pulse.fire()

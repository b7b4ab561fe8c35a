"""An attached tab: its parts, and what can stand in the way of a call to it."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import cached_property

from cdp_proxy.browser.addresses import AddressPolicy
from cdp_proxy.browser.frame_tree import FrameTree
from cdp_proxy.browser.frames import Document
from cdp_proxy.browser.front import Front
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
    def __init__(
        self, target_id: str, session: Session, record: TabRecord, policy: AddressPolicy, front: Front
    ) -> None:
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
        self.scripts_running: list[float] = []  # when each caller's script was sent
        self.navigations_asked = 0
        self.front_before_dialog: set[str] = set()
        self._front = front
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
        sessions.on("Page.frameNavigated", self._committed)
        sessions.on("Page.frameStoppedLoading", lambda *_: self.presence.apply())
        sessions.always("Inspector.enable")
        sessions.always("Page.enable")
        session.post("Page.setPrerenderingAllowed", isAllowed=False)  # such a page would replace ours unseen
        sessions.always("Page.setLifecycleEventsEnabled", enabled=True)
        sessions.always("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, flatten=True)
        self.gate = Gate(sessions, self.frames, record, self.tasks)
        self.presence = Presence(sessions, record, lambda: self._answered and not self.frames.main.navigating)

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

    async def ready(self) -> None:
        """Waits for the page's first answer. A tab that was stuck before we attached never gives one."""
        self.check()
        if self._answered or self.record.managed:
            await self._hear_from_page()
        elif not await within(_FIRST_ANSWER_PATIENCE, self._hear_from_page()):
            raise Timeout(
                "The tab does not answer: it is stuck in a script, showing a dialog or still connecting.",
                next="POST /navigate or GET /reload may free it.",
            )

    async def _hear_from_page(self) -> None:
        if not self._answered:
            await self.frames.load(self.session)
            self._answered = True
            self.presence.apply()
        # No navigation may begin until a switch of focus emulation is in force.
        if self.presence.focus_unconfirmed and not self.frames.main.navigating:
            await self.session.send("Page.getFrameTree")
            self.presence.focus_unconfirmed = False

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

    def stop_runaway_script(self, sent_at: float, patience: float) -> None:
        """Ends the running script if the page stays deaf, unless it may be an earlier caller's, still awaited."""

        async def free(session: Session) -> None:
            answered = await within(patience, session.send("Page.getFrameTree"))
            awaited = any(other < sent_at for other in self.scripts_running)
            if not answered and not awaited and not self.frames.main.navigating:
                session.post("Runtime.terminateExecution")

        for session in self.sessions:
            self.tasks.spawn(free(session))

    def obstruct(self, dialog: DialogOpen | None) -> None:
        self.sessions.obstruct(dialog)
        self.pulse.fire()

    def close(self, reason: ProxyError) -> None:
        self.sessions.close(reason)
        self.presence.close()
        self.traffic.watching.cancel_timer()
        self.tasks.cancel()
        self.pulse.fire()

    def _dialog_opened(self, session: Session, event: Json) -> None:
        takes_front = event["type"] == "beforeunload"
        if takes_front and self.record.disposable:  # a pop-up that loaded before we attached
            session.post("Page.handleJavaScriptDialog", accept=True)
            self._front.put_back(self.id, self.id)
        elif self.dismisses_dialogs:
            session.post("Page.handleJavaScriptDialog", accept=False)
        else:
            self.dialog = {"type": event["type"], "message": event["message"][:2000]}
            self.default_answer = event.get("defaultPrompt", "")
            self.front_before_dialog = self._front.remember() if takes_front else set()
            self.obstruct(DialogOpen(f"The page is showing a dialog ({event['type']}).", dialog=self.dialog))

    def _dialog_closed(self, _: Session, event: Json) -> None:
        if self.dialog and self.dialog["type"] == "beforeunload" and not event["result"]:
            self.frames.main.loading_since = self.frames.main.requested_at = None
        self.dialog = None
        self.obstruct(None)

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

    def _committed(self, session: Session, _: Json) -> None:
        if isinstance(
            session.obstacle, TabCrashed
        ):  # a discarded tab counts as crashed, and revives unannounced
            self._revived(session, _)
        self.presence.apply()

    def _revived(self, session: Session, _: Json) -> None:
        session.obstruct(None)
        if not self._answered and session is self.session:
            # It had crashed before we attached, so it took no set-up and will not announce its next document.
            self.sessions.set_up(session)
            self.frames.main.document = Document()
            self.tasks.spawn(self.frames.load(session))
        self.presence.restart_painting()
        self.pulse.fire()

"""An attached tab: its parts, and what can stand in the way of a call to it."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import cached_property

from cdp_proxy.browser.page.foreground_emulation import ForegroundEmulation
from cdp_proxy.browser.page.frame_tree import FrameTree
from cdp_proxy.browser.page.frames import Document
from cdp_proxy.browser.page.interception import Interceptor
from cdp_proxy.browser.page.network_activity import NetworkActivity
from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.page.recorder import ConsoleRecorder, RequestRecorder
from cdp_proxy.browser.page.sessions import SessionGroup
from cdp_proxy.browser.policy.addresses import AddressPolicy
from cdp_proxy.concurrency import BackgroundTasks, Notifier, completes_within
from cdp_proxy.connection.session import Session
from cdp_proxy.errors import Busy, DialogOpen, ProxyError, TabCrashed, Timeout
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import FIRST_ANSWER_TIMEOUT

COALESCE = 0.01  # a pause after a change, or a page that never rests would keep its watcher spinning


class Tab:
    def __init__(self, session: Session, record: TabRecord, policy: AddressPolicy) -> None:
        self.id, self.session, self.record = record.id, session, record
        self.updates = Notifier()
        self.tasks = BackgroundTasks()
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
        self.active_before_dialog: set[str] = set()  # the front tabs, which beforeunload displaces
        self._answered = False
        self.sessions = sessions = SessionGroup(session)
        self.frames = FrameTree(self.id, sessions, policy, self.updates, self.tasks)
        self.network = NetworkActivity(sessions, self.updates)
        sessions.on("Page.javascriptDialogOpening", self._dialog_opened)
        sessions.on("Page.javascriptDialogClosed", self._dialog_closed)
        sessions.on("Page.fileChooserOpened", self._chooser_opened)
        sessions.on("Page.frameRequestedNavigation", self._navigation_requested)
        sessions.on("Inspector.targetCrashed", self._crashed)
        sessions.on("Inspector.targetReloadedAfterCrash", self._revived)
        sessions.on("Page.frameNavigated", self._committed)
        sessions.on("Page.frameStoppedLoading", lambda *_: self.foreground.apply())
        sessions.send_to_all("Inspector.enable")
        sessions.send_to_all("Page.enable")
        session.post("Page.setPrerenderingAllowed", isAllowed=False)  # such a page would replace ours unseen
        sessions.send_to_all("Page.setLifecycleEventsEnabled", enabled=True)
        self.interceptor = Interceptor(sessions, self.frames, record, self.tasks)
        if record.ownership.disposable or record.confinement:
            self._attach_to_frames(paused=True)
            self.interceptor.intercept(sessions)
        else:
            self._hold_nothing_up()
        self.foreground = ForegroundEmulation(
            sessions, record, lambda: self._answered and not self.frames.main.navigating
        )

    @cached_property
    def console(self) -> ConsoleRecorder:
        """Starts recording on first use, as does `requests`."""
        return ConsoleRecorder(self.sessions)

    @cached_property
    def requests(self) -> RequestRecorder:
        return RequestRecorder(self.sessions, self.network)

    def person_has_seen(self) -> None:
        self.foreground.person_has_seen()
        if not self.record.confinement:
            self._hold_nothing_up()

    def _hold_nothing_up(self) -> None:
        """No request or new frame waits for the daemon, so a frozen daemon does not freeze the person's tab."""
        self.network.watching.acquire()
        self._attach_to_frames(paused=False)
        self.sessions.revoke("Fetch.enable", "Fetch.disable")
        self.interceptor.intercepting = False

    def _attach_to_frames(self, paused: bool) -> None:
        self.sessions.send_to_all("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=paused, flatten=True)

    def check(self) -> None:
        """Raises whatever keeps calls from reaching the page."""
        self.session.require_unblocked()
        self.require_not_with_person()

    def require_not_with_person(self) -> None:
        if not self.record.ownership.may_use:
            raise Busy("The person has this tab.", next="GET /handoff?id=…&waitMs=… waits until they are done.")

    async def ready(self) -> None:
        """Waits for the page's first answer. A tab that was stuck before we attached never gives one."""
        self.check()
        if self._answered or self.record.ownership.managed:
            await self._hear_from_page()
        elif not await completes_within(FIRST_ANSWER_TIMEOUT, self._hear_from_page()):
            raise Timeout(
                "The tab does not answer: it is stuck in a script, showing a dialog or still connecting.",
                next="POST /navigate or GET /reload may free it.",
            )

    async def _hear_from_page(self) -> None:
        if not self._answered:
            await self.frames.load(self.session)
            self._answered = True
            self.foreground.apply()
        # No navigation may begin until a switch of focus emulation is in force.
        if self.foreground.focus_unconfirmed and not self.frames.main.navigating:
            await self.session.send("Page.getFrameTree")
            self.foreground.focus_unconfirmed = False

    async def until(self, holds: Callable[[], object]) -> None:
        """Waits on the tab's events, and fails as soon as the tab closes, crashes or shows a dialog."""
        while not holds():
            self.session.require_unblocked()
            await self.updates.wait()

    async def changed(self, timeout: float = 0.1) -> None:
        """Returns at the next DOM change or navigation, or after `timeout`: styles change unannounced."""
        seen = self.frames.changes
        if await completes_within(timeout, self.until(lambda: self.frames.changes != seen)):
            await asyncio.sleep(COALESCE)
        self.check()

    def take_file_chooser(self) -> tuple[Session, Json] | None:
        chooser, self.file_chooser = self.file_chooser, None
        return chooser

    def stop_runaway_script(self, sent_at: float, timeout: float) -> None:
        """Ends the running script if the page stays deaf, unless it may be an earlier caller's, still awaited."""

        async def free(session: Session) -> None:
            answered = await completes_within(timeout, session.send("Page.getFrameTree"))
            awaited = any(other < sent_at for other in self.scripts_running)
            if not answered and not awaited and not self.frames.main.navigating:
                session.post("Runtime.terminateExecution")

        for session in self.sessions:
            self.tasks.spawn(free(session))

    def block(self, dialog: DialogOpen | None) -> None:
        self.sessions.block(dialog)
        self.updates.notify()

    def close(self, reason: ProxyError) -> None:
        self.sessions.close(reason)
        self.foreground.close()
        self.network.watching.cancel_timer()
        self.tasks.cancel()
        self.updates.notify()

    def _dialog_opened(self, session: Session, event: Json) -> None:
        if event["type"] == "beforeunload" and self.record.ownership.disposable:
            session.post("Page.handleJavaScriptDialog", accept=True)  # a pop-up that loaded before we attached
        elif self.dismisses_dialogs and self.record.ownership.disposable:
            session.post("Page.handleJavaScriptDialog", accept=False)
        else:
            self.dialog = {"type": event["type"], "message": event["message"][:2000]}
            self.default_answer = event.get("defaultPrompt", "")
            self.block(DialogOpen(f"The page is showing a dialog ({event['type']}).", dialog=self.dialog))

    def _dialog_closed(self, _: Session, event: Json) -> None:
        if self.dialog and self.dialog["type"] == "beforeunload" and not event["result"]:
            self.frames.main.loading_since = self.frames.main.requested_at = None
        self.dialog = None
        self.block(None)

    def _chooser_opened(self, session: Session, event: Json) -> None:
        self.file_chooser = (session, event)
        self.updates.notify()

    def _navigation_requested(self, _: Session, event: Json) -> None:
        if event["disposition"] in ("newTab", "newWindow"):  # such a tab names no opener
            self.expected_popup_url = event["url"]
            self.updates.notify()

    def _crashed(self, session: Session, _: Json) -> None:
        if session is self.session:
            self.dialog = None
            self.frames.main.loading_since = None
        session.block(TabCrashed(f"The {'tab' if session is self.session else 'frame'}'s process crashed."))
        self.updates.notify()

    def _committed(self, session: Session, _: Json) -> None:
        if isinstance(session.blocked_by, TabCrashed):  # a discarded tab seems crashed, and revives unannounced
            self._revived(session, _)
        self.foreground.apply()

    def _revived(self, session: Session, _: Json) -> None:
        session.block(None)
        if not self._answered and session is self.session:
            # It had crashed before we attached, so it took no set-up and will not announce its next document.
            self.sessions.set_up(session)
            self.frames.main.document = Document()
            self.tasks.spawn(self.frames.load(session))
        self.foreground.restart_painting()
        self.updates.notify()

"""A tab's sessions: its own, and one for each cross-process frame. They are set up and listened to alike."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from cdp_proxy.connection.session import Session
from cdp_proxy.errors import DocumentGone, ProxyError, TabCrashed
from cdp_proxy.json_codec import Json

GroupListener = Callable[[Session, Json], object]


class SessionGroup:
    def __init__(self, page: Session) -> None:
        self.page = page
        self.on_frame_session: Callable[[Session, Json], object] = lambda *_: None
        self._sessions = {page.id: page}
        self._parents: dict[str, Session] = {}
        self._listeners: list[tuple[str, GroupListener]] = []
        self._standing: dict[tuple[str, str | None], Json] = {}
        self.on("Target.attachedToTarget", self._attached)
        self.on("Target.detachedFromTarget", lambda _, event: self._forget(event["sessionId"]))

    def __iter__(self) -> Iterator[Session]:
        return iter(list(self._sessions.values()))

    def on(self, event: str, listener: GroupListener) -> None:
        self._listeners.append((event, listener))
        for session in self:
            session.on(event, partial(listener, session))

    def send_to_all(self, method: str, /, **params: Any) -> None:
        """Sends a command to every session, and to each later one before its frame starts to run."""
        self._standing[method, params.get("worldName")] = params
        for session in self:
            session.post(method, **params)

    def set_up(self, session: Session) -> None:
        for (method, _), params in self._standing.items():
            session.post(method, **params)

    def revoke(self, method: str, opposite: str) -> None:
        self._standing.pop((method, None), None)
        for session in self:
            session.post(opposite)

    def block(self, blocker: ProxyError | None) -> None:
        """A crash outlasts any dialog."""
        for session in self:
            if not session.closed and not isinstance(session.blocked_by, TabCrashed):
                session.block(blocker)

    def close(self, reason: ProxyError) -> None:
        for session in self:
            session.close(reason)
        self._listeners.clear()

    def _attached(self, parent: Session, event: Json) -> None:
        session = parent.connection.session(event["sessionId"])
        self._sessions[session.id], self._parents[session.id] = session, parent
        is_frame = event["targetInfo"]["type"] == "iframe"
        if is_frame:
            for name, listener in self._listeners:
                session.on(name, partial(listener, session))
            self.set_up(session)
            self.on_frame_session(session, event["targetInfo"])
            session.post("Runtime.runIfWaitingForDebugger")
            return

        def let_go(running: asyncio.Future[Json]) -> None:
            if not running.cancelled():
                running.exception()  # the worker may have ended first
            parent.post("Target.detachFromTarget", sessionId=session.id)

        # A service worker that is let go before it has heard this waits for ever.
        session.send_unblocked("Runtime.runIfWaitingForDebugger").add_done_callback(let_go)

    def _forget(self, session_id: str) -> None:
        if session := self._sessions.pop(session_id, None):
            del self._parents[session_id]
            session.close(DocumentGone("The frame was removed or navigated away."))
            for child_id in [child for child, parent in self._parents.items() if parent is session]:
                self._forget(child_id)

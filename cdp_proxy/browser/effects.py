"""What an action caused: waits for the page to react, then reports it."""

import contextlib
from time import monotonic

from cdp_proxy.browser.addresses import without_passwords
from cdp_proxy.browser.changes import Baseline, changed_since
from cdp_proxy.browser.frames import Stage
from cdp_proxy.browser.navigation import reach
from cdp_proxy.browser.settling import QUIET, stirs
from cdp_proxy.browser.tab import Tab
from cdp_proxy.browser.tabs import Browser
from cdp_proxy.browser.waiting import within
from cdp_proxy.connection.link import Json
from cdp_proxy.errors import DialogOpen, DocumentGone, ProxyError, TabClosed, TabCrashed

_FIRST_REACTION = 0.35  # a page that has done nothing yet gets longer: handlers are often debounced
_TASK_QUIET = 0.004  # for work that a framework has queued to run at once
_RESTLESS = 0.6  # a clock or a ticker never stops changing
_REQUESTS = 3.0
_NEW_TAB = 3.0


async def describe_changes(tab: Tab, before: Baseline) -> str:
    while True:
        with contextlib.suppress(DocumentGone):
            failed = tab.frames.main.document.unreachable  # the words on it are the browser's
            return "" if failed else await changed_since(tab, before)
        await reach(tab, Stage.INTERACTIVE)


class Effects:
    """Made before the action."""

    def __init__(self, browser: Browser, tab: Tab, timers: int | None = None) -> None:
        """`timers` is how many the page had set so far, if it could be asked."""
        self._timers = self._timers_before = timers
        self._changes, self._print_requests = tab.frames.changes, tab.frames.print_requests
        self._browser, self._tab = browser, tab
        self._began = monotonic()
        self._document, self._url = tab.frames.main.document, tab.frames.main.url
        self._navigations = {frame: frame.navigations for frame in tab.frames}
        self._downloads = set(tab.record.downloads)
        tab.popups.clear()
        tab.file_chooser = tab.expected_popup_url = None

    async def wait(self, before: Baseline | None, patience: float, deadline: float) -> Json:
        """The input has been delivered, so whatever the page does now is reported, never raised."""
        changed = ""

        async def describe() -> None:
            nonlocal changed
            changed = await describe_changes(self._tab, before) if before else ""

        async def react() -> None:
            await self._settle()
            await describe()
            delayed = (
                self._timers_before not in (None, self._timers) and self._tab.frames.changes == self._changes
            )
            # A script that a dialog held up goes on at once, so there is no first reaction to wait for.
            unanswered = before and not changed and self._timers_before is not None
            if (delayed or unanswered) and not self._had_other_effect():
                if await stirs(
                    self._tab, _FIRST_REACTION, lambda: self._had_other_effect() or self._is_loading()
                ):
                    await self._settle()
                await describe()
            await self._follow_new_tab()

        with contextlib.suppress(ProxyError):
            finished = await within(patience, react())
            if not finished and not self._tab.frames.main.navigating:
                await within((deadline - monotonic()) * 0.7, describe())
        return self.so_far() | ({"changed": changed} if changed else {})

    def so_far(self) -> Json:
        tab, main = self._tab, self._tab.frames.main
        reply: Json = {}
        if main.document is not self._document or main.url != self._url:
            reply["navigated"] = {"url": without_passwords(main.url)}
            if main.document is not self._document and main.document.status:
                reply["navigated"]["status"] = main.document.status
            if main.document.unreachable and main.document.status < 400:
                reply["navigated"]["errorText"] = main.document.error_text or "net::ERR_FAILED"
        if main.loading_since and not tab.dialog:
            reply["navigating"] = True
        if isinstance(tab.session.obstacle, DialogOpen):
            reply["dialog"] = tab.session.obstacle.details["dialog"]
        if popup_id := next((each for each in reversed(tab.popups) if self._is_open(each)), None):
            popup = self._browser.attached.get(popup_id)
            reply["newTab"] = {"targetId": popup_id} | ({"url": popup.frames.main.url} if popup else {})
        if downloads := [each for each in tab.record.downloads if each not in self._downloads]:
            reply["download"] = downloads[-1].as_json()
        if tab.frames.print_requests != self._print_requests:
            reply["print"] = "Not printed; GET /pdf gives the page as it would print."
        if tab.file_chooser:
            reply["fileChooser"] = "Not answered; POST /setFiles with this locator gives it files."
        if isinstance(tab.session.obstacle, TabClosed | TabCrashed):
            reply["closed" if tab.session.closed else "crashed"] = True
        return reply

    def _is_open(self, popup_id: str) -> bool:
        """A pop-up that became a download is about to close itself."""
        record, popup = self._browser.records.get(popup_id), self._browser.attached.get(popup_id)
        return record is not None and not (record.downloads and not (popup and popup.frames.main.url))

    def _had_other_effect(self) -> bool:
        return bool(self.so_far() or self._tab.expected_popup_url or self._tab.popups)

    def _is_loading(self) -> bool:
        """Whether a request, or a frame's navigation, that began with the action is still under way."""
        frames = self._tab.frames
        return self._tab.traffic.waiting(self._began) or any(
            frame.navigating and frame.navigations != count and frames.get(frame.id) is frame
            for frame, count in self._navigations.items()
        )

    def _quiet(self, page: Json) -> float:
        """How long nothing must happen. Little can follow an action that set no timer."""
        frames = self._tab.frames
        if page["timers"] == self._timers and not page["revealing"] and not frames.main.children:
            return _TASK_QUIET
        return QUIET

    async def _settle(self) -> None:
        tab, main = self._tab, self._tab.frames.main
        document, since = main.document, monotonic()
        restless_until = since + _RESTLESS
        while True:
            if main.navigating or main.document is not self._document:
                await reach(tab, Stage.INTERACTIVE)
            if main.document is not document:
                document, since = main.document, monotonic()
                restless_until = since + _RESTLESS
            if self._is_loading() and (patience := since + _REQUESTS - monotonic()) > 0:
                await within(patience, tab.until(lambda: main.navigating or not self._is_loading()))
                restless_until = min(monotonic() + _RESTLESS, since + _REQUESTS)
                continue
            with contextlib.suppress(DocumentGone):
                page = await main.call("stirrings")
                busy = await stirs(tab, self._quiet(page), self._is_loading)
                busy = busy or page["revealing"] or self._is_loading()
                self._timers = page["timers"]
                if not main.navigating and (not busy or monotonic() > restless_until):
                    return

    async def _follow_new_tab(self) -> None:
        """Waits for its first document, as it may turn out to be a download and close itself."""
        tab = self._tab

        async def follow() -> None:
            await tab.until(lambda: not tab.expected_popup_url)
            record = self._browser.records.get(tab.popups[-1]) if tab.popups else None
            if record and record.managed:
                popup = await self._browser.attach(tab.popups[-1])
                await popup.ready()
                await popup.until(lambda: popup.frames.main.url)
                await reach(popup, Stage.INTERACTIVE)

        with contextlib.suppress(ProxyError):
            await within(_NEW_TAB, follow())

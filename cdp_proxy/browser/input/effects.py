"""What an action caused: waits for the page to react, then reports it."""

import contextlib
from time import monotonic

from cdp_proxy.browser.content.changes import Baseline, changed_since
from cdp_proxy.browser.page.frames import LoadState
from cdp_proxy.browser.page.navigation import wait_for_load_state
from cdp_proxy.browser.page.settling import AFTER_ACTION, Settler, wait_for_activity
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.browser.tabs.browser import Browser
from cdp_proxy.concurrency import completes_within
from cdp_proxy.errors import DialogOpen, DocumentGone, ProxyError, TabClosed, TabCrashed
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import FIRST_REACTION_TIMEOUT, NEW_TAB_TIMEOUT


async def describe_changes(tab: Tab, before: Baseline) -> str:
    while True:
        with contextlib.suppress(DocumentGone):
            failed = tab.frames.main.document.unreachable  # the words on it are the browser's
            return "" if failed else await changed_since(tab, before)
        await wait_for_load_state(tab, LoadState.INTERACTIVE)


class Effects:
    """Made before the action."""

    def __init__(self, browser: Browser, tab: Tab, timers: int | None = None) -> None:
        """`timers` is how many the page had set so far, if it could be asked."""
        self._timers, self._settler = timers, Settler(tab, AFTER_ACTION)
        self._settler.before_action(timers)
        self._changes, self._print_requests = tab.frames.changes, tab.frames.print_requests
        self._browser, self._tab = browser, tab
        self._document, self._url = tab.frames.main.document, tab.frames.main.url
        self._downloads = set(tab.record.downloads)
        tab.popups.clear()
        tab.file_chooser = tab.expected_popup_url = None

    async def wait(self, before: Baseline | None, timeout: float, deadline: float) -> Json:
        """The input has been delivered, so whatever the page does now is reported, never raised."""
        changed = ""

        async def describe() -> None:
            nonlocal changed
            changed = await describe_changes(self._tab, before) if before else ""

        def reacted() -> bool:
            return self._had_other_effect() or self._settler.is_loading()

        async def react() -> None:
            tab, settler = self._tab, self._settler
            await settler.settle()
            await describe()
            delayed = self._timers not in (None, settler.timers) and tab.frames.changes == self._changes
            # A script that a dialog held up goes on at once, so there is no first reaction to wait for.
            unanswered = before and not changed and self._timers is not None
            if (delayed or unanswered) and not self._had_other_effect():
                if await wait_for_activity(tab, FIRST_REACTION_TIMEOUT, reacted):
                    await settler.settle()
                await describe()
            await self._follow_new_tab()

        with contextlib.suppress(ProxyError):
            finished = await completes_within(timeout, react())
            if not finished and not self._tab.frames.main.navigating:
                await completes_within((deadline - monotonic()) * 0.7, describe())
        return self.so_far() | ({"changed": changed} if changed else {})

    def so_far(self) -> Json:
        tab, main = self._tab, self._tab.frames.main
        reply: Json = {}
        if main.document is not self._document or main.url != self._url:
            reply["navigated"] = {"url": main.url}
            if main.document is not self._document and main.document.status:
                reply["navigated"]["status"] = main.document.status
            if main.document.unreachable and main.document.status < 400:
                reply["navigated"]["errorText"] = main.document.error_text or "net::ERR_FAILED"
        if main.loading_since and not tab.dialog:
            reply["navigating"] = True
        if isinstance(tab.session.blocked_by, DialogOpen):
            reply["dialog"] = tab.session.blocked_by.details["dialog"]
        if popup_id := next((each for each in reversed(tab.popups) if self._is_open(each)), None):
            popup = self._browser.attached.get(popup_id)
            reply["newTab"] = {"targetId": popup_id} | ({"url": popup.frames.main.url} if popup else {})
        if downloads := [each for each in tab.record.downloads if each not in self._downloads]:
            reply["download"] = downloads[-1].as_json()
        if tab.frames.print_requests != self._print_requests:
            reply["print"] = "Not printed; GET /pdf gives the page as it would print."
        if tab.file_chooser:
            reply["fileChooser"] = "Not answered; POST /setFiles with this locator gives it files."
        if isinstance(tab.session.blocked_by, TabClosed | TabCrashed):
            reply["closed" if tab.session.closed else "crashed"] = True
        return reply

    def _is_open(self, popup_id: str) -> bool:
        """A pop-up that became a download is about to close itself."""
        record, popup = self._browser.records.get(popup_id), self._browser.attached.get(popup_id)
        return record is not None and not (record.downloads and not (popup and popup.frames.main.url))

    def _had_other_effect(self) -> bool:
        return bool(self.so_far() or self._tab.expected_popup_url or self._tab.popups)

    async def _follow_new_tab(self) -> None:
        """Waits for its first document, as it may turn out to be a download and close itself."""
        tab = self._tab

        async def follow() -> None:
            await tab.until(lambda: not tab.expected_popup_url)
            record = self._browser.records.get(tab.popups[-1]) if tab.popups else None
            if record and record.ownership.managed:
                popup = await self._browser.attach(tab.popups[-1])
                await popup.ready()
                await popup.until(lambda: popup.frames.main.url)
                await wait_for_load_state(popup, LoadState.INTERACTIVE)

        with contextlib.suppress(ProxyError):
            await completes_within(NEW_TAB_TIMEOUT, follow())

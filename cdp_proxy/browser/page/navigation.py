"""Starts a navigation and follows the newest document until it has loaded far enough."""

import asyncio
import contextlib
from collections.abc import Iterator
from time import monotonic

from cdp_proxy.browser.page.frames import LoadState
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.concurrency import completes_within
from cdp_proxy.errors import BadRequest, CommandRefused, Forbidden, NavigationFailed, TabCrashed
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import LOAD_TIMEOUT, NAVIGATION_EVENT_TIMEOUT


async def wait_for_load_state(tab: Tab, load_state: LoadState, timeout: float = LOAD_TIMEOUT) -> None:
    """Follows redirects by script. Gives up on the load state, but not on a commit, after `timeout`."""
    main = tab.frames.main
    await tab.until(lambda: not main.navigating)
    if main.document.load_state < load_state:
        await completes_within(
            timeout, tab.until(lambda: not main.navigating and main.document.load_state >= load_state)
        )


async def navigate(tab: Tab, url: str, load_state: LoadState) -> Json:
    """Returns what the browser said of the navigation, plus `download` or `status` if no page came of it."""
    main, downloads = tab.frames.main, tab.record.downloads
    moves, document, last_download = main.moves, main.document, downloads[-1] if downloads else None
    with _stopped_if_abandoned(tab):
        try:
            reply = await tab.session.send_unblocked("Page.navigate", url=url)
        except CommandRefused as error:
            if "invalid URL" in error.message:
                raise BadRequest(f"{url[:200]!r} is not a valid URL.") from None
            raise NavigationFailed(error.message, url=url) from None
    await _revived(tab)
    if reply.get("isDownload"):
        await completes_within(
            NAVIGATION_EVENT_TIMEOUT, tab.until(lambda: downloads and downloads[-1] is not last_download)
        )
        main.loading_since = None
        fresh = downloads and downloads[-1] is not last_download
        return {"frameId": main.id, "download": downloads[-1].as_json() if fresh else {"url": url}}
    error_text = reply.get("errorText", "")
    if error_text == "net::ERR_ABORTED":
        status = tab.frames.responses.pop(main.id, {}).get("status")
        if status not in (204, 205):
            raise NavigationFailed(f"The navigation to {url[:200]} was aborted.", errorText=error_text, url=url)
        main.loading_since = None
        return {"frameId": main.id, "status": status, "navigated": False}
    if "loaderId" in reply:
        await tab.until(lambda: main.document is not document)
    else:
        await completes_within(NAVIGATION_EVENT_TIMEOUT, tab.until(lambda: main.moves != moves))
    await wait_for_load_state(tab, load_state)
    require_loaded(tab, error_text)
    return {"frameId": main.id, "loaderId": main.document.loader_id}


async def traverse(tab: Tab, step: int, load_state: LoadState) -> None:
    history = await tab.session.send_unblocked("Page.getNavigationHistory")
    index = history["currentIndex"] + step
    if not 0 <= index < len(history["entries"]):
        raise BadRequest(f"This tab has no {'earlier' if step < 0 else 'later'} page.")
    entry = history["entries"][index]
    if refusal := tab.frames.policy.refusal(entry["url"]):
        raise Forbidden(refusal)
    await _move(tab, load_state, "Page.navigateToHistoryEntry", entryId=entry["id"])


async def reload(tab: Tab, load_state: LoadState) -> None:
    await _move(tab, load_state, "Page.reload")


def require_loaded(tab: Tab, error_text: str = "") -> None:
    """Raises if the tab shows the browser's page for a network failure. An HTTP error is an answer."""
    main = tab.frames.main
    document = main.document
    if refusal := main.refusal or (document.unreachable and tab.interceptor.refusal):
        raise Forbidden(refusal)
    if document.unreachable and document.status < 400:
        cause = error_text or document.error_text or "net::ERR_FAILED"
        raise NavigationFailed(f"{main.url[:200]} could not be loaded: {cause}.", errorText=cause, url=main.url)


async def _move(tab: Tab, load_state: LoadState, method: str, **params: object) -> None:
    """These commands name no loader, and a history entry may belong to a child frame."""

    def moves() -> list[int]:
        return [frame.moves for frame in tab.frames]

    before, main, started = moves(), tab.frames.main, monotonic()
    document = main.document

    def moved() -> bool:
        return main.document is not document if method == "Page.reload" else moves() != before

    with _stopped_if_abandoned(tab):
        await tab.session.send_unblocked(method, **params)
        await _revived(tab)
        while not await completes_within(NAVIGATION_EVENT_TIMEOUT / 4, tab.until(moved)):
            if not any(frame.navigating for frame in tab.frames) and monotonic() - started > NAVIGATION_EVENT_TIMEOUT:
                raise NavigationFailed("The tab stayed where it was.", errorText="net::ERR_ABORTED", url=main.url)
    await wait_for_load_state(tab, load_state)
    require_loaded(tab)


async def _revived(tab: Tab) -> None:
    if isinstance(tab.session.blocked_by, TabCrashed):
        await completes_within(
            LOAD_TIMEOUT, tab.updates.until(lambda: not isinstance(tab.session.blocked_by, TabCrashed))
        )


@contextlib.contextmanager
def _stopped_if_abandoned(tab: Tab) -> Iterator[None]:
    """An uncommitted navigation blocks every later call to the tab."""
    try:
        yield
    except asyncio.CancelledError:
        tab.session.post("Page.stopLoading")
        tab.frames.main.loading_since = None
        raise

"""What a tab opens or downloads: whose it is, and keeping it out of the person's way."""

from typing import TYPE_CHECKING

from cdp_proxy.browser.downloads import Download
from cdp_proxy.browser.records import TabRecord
from cdp_proxy.browser.tab import Tab
from cdp_proxy.connection.link import Json
from cdp_proxy.errors import DialogOpen

if TYPE_CHECKING:
    from cdp_proxy.browser.tabs import Browser


def adopt_if_popup(browser: "Browser", info: Json) -> None:
    """`info` describes a page that has just been created."""
    opener = _opener_of(browser, info)
    if opener is None:
        return
    popup_id, parent = info["targetId"], opener.record
    opener.expected_popup_url = None
    by_person = parent.with_person or not (parent.disposable or opener.presence.acting.active)
    if by_person and not (parent.managed or parent.with_person):
        return
    if not by_person and not browser.front.is_in_front(parent.strip_id):
        browser.front.put_back(popup_id, opener.id)
    record = TabRecord(
        parent.managed, parent.agent, parent.confinement, opener.id, opener=parent, seen=by_person
    )
    browser.remember(popup_id, record)
    opener.popups.append(popup_id)
    opener.pulse.fire()
    if record.managed and not record.with_person:
        browser.tasks.spawn(_attach(browser, popup_id, opener if info["canAccessOpener"] else None))


def _opener_of(browser: "Browser", info: Json) -> Tab | None:
    if "openerId" in info:
        return browser.attached.get(info["openerId"])
    return next((tab for tab in browser.attached.values() if tab.expected_popup_url == info["url"]), None)


async def _attach(browser: "Browser", popup_id: str, opener: Tab | None) -> None:
    """A pop-up of the opener's site shares its process, so its dialog stops both."""
    popup = await browser.attach(popup_id)
    popup.tasks.spawn(popup.ready())
    if opener is None:
        return

    def shares_process() -> bool:
        return popup.frames.main.document.site in ("", opener.frames.main.document.site)

    while not popup.session.closed and not opener.session.closed:
        await popup.pulse.until(lambda: popup.session.closed or (popup.dialog and shares_process()))
        if (dialog := popup.dialog) and not popup.session.closed:
            shown = dialog | {"targetId": popup.id}
            step = f"Answer it with POST /dialog?target={popup.id}&accept=1 or accept=0."
            opener.obstruct(DialogOpen("This tab's pop-up is showing a dialog.", dialog=shown, next=step))
            await popup.pulse.until(lambda: popup.session.closed or not popup.dialog)
            opener.obstruct(None)


def claim_download(browser: "Browser", frame_id: str, download: Download) -> bool:
    page_id = next((tab.id for tab in browser.attached.values() if tab.frames.get(frame_id)), frame_id)
    if (record := browser.records.get(page_id)) is None:
        return False
    if record.confinement:  # a remote caller writes no files here
        browser.root.post("Browser.cancelDownload", guid=download.guid)
    # A pop-up that turns out to be a download closes itself, so its opener keeps the entry too.
    for owner_id in filter(None, (page_id, record.opener_id)):
        if owner := browser.records.get(owner_id):
            owner.downloads.append(download)
        if tab := browser.attached.get(owner_id):
            tab.pulse.fire()
    return True

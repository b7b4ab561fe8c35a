"""The tabs that a page opens: whose they are, and keeping them out of the person's way."""

from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.browser.tabs.browser import Browser
from cdp_proxy.errors import DialogOpen
from cdp_proxy.json_codec import Json


def adopt_popups(browser: Browser) -> None:
    browser.root.on("Target.targetCreated", lambda event: _adopt(browser, event["targetInfo"]))


def _adopt(browser: Browser, info: Json) -> None:
    if info["type"] != "page" or info.get("subtype") or (opener := _opener_of(browser, info)) is None:
        return
    popup_id, parent, acting = info["targetId"], opener.record, opener.foreground.acting.active
    opener.expected_popup_url = None
    if (ownership := parent.ownership.of_popup(acting)) is None:
        return
    if parent.ownership.agent_opens_popups(acting) and not browser.active_tabs.is_active(parent.tab_target_id):
        browser.active_tabs.put_back(popup_id, opener.id)
    browser.remember(TabRecord(popup_id, ownership, parent.agent, parent.confinement, parent))
    opener.popups.append(popup_id)
    opener.updates.notify()
    if ownership.managed and parent.ownership.may_use:
        browser.tasks.spawn(_attach(browser, popup_id, opener if info["canAccessOpener"] else None))


def _opener_of(browser: Browser, info: Json) -> Tab | None:
    if "openerId" in info:
        return browser.attached.get(info["openerId"])
    return next((tab for tab in browser.attached.values() if tab.expected_popup_url == info["url"]), None)


async def _attach(browser: Browser, popup_id: str, opener: Tab | None) -> None:
    """A pop-up of the opener's site shares its process, so its dialog stops both."""
    popup = await browser.attach(popup_id)
    popup.tasks.spawn(popup.ready())
    if opener is None:
        return

    def shares_process() -> bool:
        return popup.frames.main.document.site in ("", opener.frames.main.document.site)

    while not popup.session.closed and not opener.session.closed:
        await popup.updates.until(lambda: popup.session.closed or (popup.dialog and shares_process()))
        if (dialog := popup.dialog) and not popup.session.closed:
            shown = dialog | {"targetId": popup.id}
            step = f"Answer it with POST /dialog?target={popup.id}&accept=1 or accept=0."
            opener.block(DialogOpen("This tab's pop-up is showing a dialog.", dialog=shown, next=step))
            await popup.updates.until(lambda: popup.session.closed or not popup.dialog)
            opener.block(None)

"""Follows the downloads of known tabs, without changing where the browser puts them."""

from cdp_proxy.browser.page.record import Download
from cdp_proxy.browser.tabs.browser import Browser
from cdp_proxy.json_codec import Json


def follow_downloads(browser: Browser) -> None:
    running: dict[str, Download] = {}

    def began(event: Json) -> None:
        holder = browser.tab_holding(event["frameId"])
        if (record := browser.records.get(holder.id if holder else event["frameId"])) is None:
            return
        download = running[event["guid"]] = Download(event["guid"], event["url"], event["suggestedFilename"])
        if record.confinement:  # a remote caller writes no files here
            browser.root.post("Browser.cancelDownload", guid=download.guid)
        # A pop-up that turns out to be a download closes itself, so its opener keeps the entry too.
        for owner in filter(None, (record, record.opener)):
            owner.downloads.append(download)
            if tab := browser.attached.get(owner.id):
                tab.updates.notify()

    def progressed(event: Json) -> None:
        if download := running.get(event["guid"]):
            download.state, download.path = event["state"], event.get("filePath")
            download.received = int(event["receivedBytes"])
            if download.state != "inProgress":
                running.pop(download.guid).ended.set()

    def lose_track(_: object) -> None:
        for download in running.values():
            download.state = "unknown"
            download.ended.set()

    browser.root.on("Browser.downloadWillBegin", began)
    browser.root.on("Browser.downloadProgress", progressed)
    browser.root.connection.on_close.append(lose_track)
    browser.root.post("Browser.setDownloadBehavior", behavior="default", eventsEnabled=True)

"""From addresses to Markdown in one call, in tabs that are closed again."""

import asyncio
import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from pydantic import Field

from cdp_proxy.browser.page.frames import LoadState
from cdp_proxy.browser.page.navigation import navigate
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.browser.policy.addresses import complete_url
from cdp_proxy.concurrency import completes_within
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import OPERATIONS, Needs, operation
from cdp_proxy.dispatch.dispatcher import execute
from cdp_proxy.dispatch.redaction import redacted
from cdp_proxy.dispatch.results import Streamed, Text
from cdp_proxy.errors import BadRequest, Challenge, DocumentGone, ProxyError, Timeout
from cdp_proxy.json_codec import Json
from cdp_proxy.operations.navigation import checked_url
from cdp_proxy.operations.readiness import GraceParams, require_content
from cdp_proxy.operations.reading import ReadOptions, read_content
from cdp_proxy.timeouts import FETCH_CLOSE_TIMEOUT

MAX_URLS = 10_000
_PAGES_PER_TAB = 50  # a fresh tab now and then keeps the browser's memory flat


class FetchParams(GraceParams, ReadOptions):
    url: str = Field(description="One address, or several, one a line.")
    concurrency: int = Field(4, ge=1, le=16, description="Pages loading at a time.")


class _Fetcher:
    """Reads one address after another in the same tab, which costs half as much as a tab for each."""

    def __init__(self, call: Call, params: FetchParams) -> None:
        self._call, self._params = call, params
        self._tab: Tab | None = None
        self._last_dropped: Tab | None = None
        self._pages = 0
        # Each address has its own deadline. None reconnects, as that could raise a prompt for each.
        self._step = replace(OPERATIONS["fetch"], handler=self._read, needs=Needs.NOTHING, overtime=0)

    async def fetch(self, url: str) -> Json:
        """`status` and `markdown`. After an error, the tab is never used again."""
        params = self._params.model_copy(update={"url": url})
        call = Call(self._call.service, self._call.caller, params.timeout / 1000)
        call.browser = self._call.browser
        try:
            return cast(Json, await execute(call, self._step, params))
        except Challenge as challenge:
            raise self._hand_off(call, challenge) from None
        except ProxyError as error:
            if call.tabs_in_use:
                self._drop_tab()
            if isinstance(error, Timeout):
                raise Timeout(f"The page was not read within {params.timeout} ms.", url=complete_url(url)) from None
            error.details.pop("targetId", None)
            raise

    async def close(self) -> None:
        self._drop_tab()
        if tab := self._last_dropped:
            with contextlib.suppress(ProxyError):
                await completes_within(FETCH_CLOSE_TIMEOUT, self._call.browser.gone(tab.id))

    def _drop_tab(self) -> None:
        if self._tab and self._tab.record.ownership.disposable:
            self._call.browser.discard(self._tab.id)
            self._last_dropped = self._tab
        self._tab, self._pages = None, 0

    async def _read(self, call: Call, params: FetchParams) -> Json:
        url = checked_url(call, params.url)
        tab = await self._tab_for(call, url)
        outcome = await navigate(tab, url, LoadState.INTERACTIVE)
        if "download" in outcome:
            name = outcome["download"].get("filename", "it")
            note = f"Note: This address is a file, not a page. The browser is downloading {name}."
            return {"status": 200, "markdown": f"URL: {url}\n{note}\n", "download": outcome["download"]}
        if outcome.get("navigated") is False:
            return {
                "status": outcome["status"],
                "markdown": f"URL: {url}\nNote: HTTP {outcome['status']}, an empty reply.\n",
            }
        grace = 0 if call.service.handoffs.of_site(tab) else self._params.grace
        while True:
            try:
                await require_content(call, grace)
                status, markdown = await read_content(call, self._params, grace)
            except DocumentGone:
                continue
            return {"status": status, "markdown": markdown}

    async def _tab_for(self, call: Call, url: str) -> Tab:
        if tab := self._tab:
            await call.browser.lapses.checked(tab.id)
            same_document = tab.frames.main.url.partition("#")[0] == url.partition("#")[0] or "#" in url
            ours = tab.record.ownership.disposable and tab.id not in call.browser.lapses.unanswered
            if self._pages >= _PAGES_PER_TAB or same_document or tab.session.blocked_by or not ours:
                self._drop_tab()
        if self._tab is None:
            self._tab = await call.browser.open_tab(self._params.agent, call.caller.confinement)
            self._tab.dismisses_dialogs = True
            self._tab.network.watching.acquire()
        self._pages += 1
        call.use(self._tab)
        await self._tab.ready()
        return self._tab

    def _hand_off(self, call: Call, challenge: Challenge) -> ProxyError:
        tab, handoffs = call.tab, call.service.handoffs
        handoff = handoffs.of_site(tab)
        if handoff is None:
            try:
                handoff = handoffs.begin(call.browser, tab, challenge.details["url"], challenge, "")
            except ProxyError as refusal:
                self._drop_tab()
                del challenge.details["targetId"]
                return challenge.copy(
                    next=f"Nobody was asked. {refusal.message.removeprefix(challenge.message).strip()}"
                )
            tab.dismisses_dialogs = False
            tab.network.watching.release()
            self._tab = None
        self._drop_tab()
        step = f"POST /handoff?target={handoff.target_id} brings it to the person; once it has cleared, fetch again."
        return challenge.copy(handoffId=handoff.id, targetId=handoff.target_id, next=step)


@operation("fetch", Needs.BROWSER, body="url", overtime=None)
async def fetch(call: Call, params: FetchParams) -> Text | Streamed | list[Json]:
    """Opens an address with the person's logins, waits for its content, returns Markdown and closes the tab.

    Several addresses give one JSON line each as it finishes. `timeout` is for each address.
    """
    urls = [line.strip() for line in params.url.split("\n") if line.strip()]
    if not 0 < len(urls) <= MAX_URLS:
        raise BadRequest(f"The body must hold from 1 to {MAX_URLS} addresses, one a line.")
    if len(urls) == 1:
        fetcher = _Fetcher(call, params)
        try:
            return Text((await fetcher.fetch(urls[0]))["markdown"], "text/markdown")
        finally:
            await fetcher.close()
    collected: list[Json] = []
    writing = asyncio.Lock()

    async def work(queue: Iterator[str]) -> None:
        fetcher = _Fetcher(call, params)
        try:
            for url in queue:
                asked = {"url": redacted(url)}
                try:
                    line = asked | await fetcher.fetch(url)
                except ProxyError as error:
                    line = asked | redacted(error.as_json()) | asked
                if call.caller.emit is None:
                    collected.append(line)
                    continue
                async with writing:
                    await call.caller.emit(line)
        finally:
            await fetcher.close()

    shared = iter(urls)
    async with asyncio.TaskGroup() as workers:
        for _ in range(min(params.concurrency, len(urls))):
            workers.create_task(work(shared))
    return Streamed() if call.caller.emit else collected

"""Listing, closing and showing tabs, and answering their dialogs."""

import asyncio

from pydantic import Field

from cdp_proxy.concurrency import completes_within
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import Needs, Params, TabParams, operation
from cdp_proxy.errors import BadRequest, Busy, CommandRefused
from cdp_proxy.json_codec import Json
from cdp_proxy.operations.acting import ActionParams, answer_dialog

_LONGEST_LISTED_URL = 8000
_CLOSED_AT_ONCE = 8  # hundreds at once would hold up the browser for everyone


@operation("targets", Needs.BROWSER)
async def targets(call: Call, params: Params) -> list[Json]:
    """Lists the open tabs; `managed` marks those that agents opened. With `agent`, only that agent's."""
    listed = []
    for info in await call.browser.pages():
        record = call.browser.records.get(info["targetId"])
        agent = record.agent if record else None
        if call.caller.may_see(record) and params.agent in (None, agent):
            facts = {"targetId": info["targetId"], "type": info["type"], "title": info["title"]}
            managed = bool(record and record.ownership.managed)
            url = info["url"][:_LONGEST_LISTED_URL]
            listed.append({**facts, "url": url, "managed": managed, "agent": agent})
    return listed


class CloseParams(Params):
    target: str | None = Field(None, min_length=1, max_length=100, description="The tab's targetId.")


@operation("close", Needs.BROWSER)
async def close(call: Call, params: CloseParams) -> Json:
    """Closes a tab, or with `agent` alone that agent's tabs that the person has not used. Returns once gone."""
    browser = call.browser
    if not params.target:
        if not params.agent:
            raise BadRequest("close: target is required, or agent to close all of that agent's tabs.")
        return await _close_tabs_of(call, params.agent)
    if await browser.page_of(params.target) != params.target:
        raise BadRequest("That id names a frame, not a tab.")
    call.caller.require_access(record := browser.records.get(params.target), params.agent)
    if record and not record.ownership.may_use:
        raise Busy("The person has this tab.", targetId=record.id)
    await browser.close_tab(params.target)
    if (tab := browser.attached.get(params.target)) and tab.dialog:
        step = "The page may hold unsaved work. POST /dialog?accept=1 closes it; accept=0 keeps it."
        return {"success": False, "targetId": tab.id, "dialog": tab.dialog, "next": step}
    return {"success": True}


async def _close_tabs_of(call: Call, agent: str) -> Json:
    browser = call.browser
    await browser.active_tabs.poll()
    chosen = [each for each in browser.records.values() if each.agent == agent and call.caller.may_see(each)]
    lent = [each.id for each in chosen if not each.ownership.may_use]
    free, gone = [each.id for each in chosen if each.id not in lent], []
    for start in range(0, len(free), _CLOSED_AT_ONCE):
        gone += await asyncio.gather(*map(browser.clean_up, free[start : start + _CLOSED_AT_ONCE]))
    if lent:
        raise Busy("The person has this tab.", targetId=lent[0])
    kept = [target_id for target_id, is_gone in zip(free, gone, strict=True) if not is_gone]
    return {"success": True, "closed": sum(gone)} | ({"kept": kept} if kept else {})


@operation("activate", Needs.TAB)
async def activate(call: Call, params: TabParams) -> Json:
    """Brings the tab to the front, taking the person's focus. From then on it is never closed for being idle."""
    await call.browser.activate(call.tab)
    return {"ok": True}


@operation("info", Needs.FRAME, reports_wall=True)
async def info(call: Call, params: TabParams) -> Json:
    """The tab's title, address and document.readyState."""
    state = await call.inspect()
    return {
        "title": state.title,
        "url": state.url,
        "ready": state.ready_state,
        "readyState": state.ready_state,
    }


class DialogParams(ActionParams):
    accept: bool = Field(description="1 presses OK, 0 Cancel.")
    text: str = Field("", description="The answer to a prompt().")


@operation("dialog", Needs.TAB, body="text")
async def dialog(call: Call, params: DialogParams) -> Json:
    """Answers the open alert, confirm, prompt or beforeunload dialog."""
    tab = call.tab
    if (shown := tab.dialog) is None:
        raise BadRequest("This tab is showing no dialog.")

    async def answer() -> Json:
        text = params.text or tab.default_answer
        try:
            await tab.session.send_unblocked("Page.handleJavaScriptDialog", accept=params.accept, promptText=text)
        except CommandRefused:
            raise BadRequest("The dialog had already been answered.") from None
        await completes_within(1, tab.updates.until(lambda: tab.dialog is not shown or tab.session.closed))
        if tab.active_before_dialog:
            await call.browser.active_tabs.bring_back(tab.active_before_dialog)
        return {"ok": True}

    return await answer_dialog(call, params, answer)

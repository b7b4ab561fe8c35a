"""Opening pages and moving between them."""

import asyncio
import contextlib
from collections.abc import Awaitable
from typing import Literal

from pydantic import Field

from cdp_proxy.browser.page import navigation
from cdp_proxy.browser.page.frames import Document, LoadState
from cdp_proxy.browser.policy.addresses import AddressPolicy, complete_url
from cdp_proxy.concurrency import completes_within
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import Needs, Params, TabParams, operation
from cdp_proxy.errors import BadRequest, DialogOpen, Forbidden, NavigationFailed, TabCrashed
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import EARLY_INSPECTION_TIMEOUT, LEAVE_PAGE_TIMEOUT

Wait = Literal["commit", "interactive", "complete"]
_TIMER_SLACK = 0.02
_WAIT = "How far the new document must load."


class NewParams(Params):
    url: str = Field("", description="The address; empty for a blank tab.")
    wait: Wait = Field("interactive", description=_WAIT)
    record: bool = Field(False, description="Record console and requests from the start.")


class MoveParams(TabParams):
    wait: Wait = Field("complete", description=_WAIT)


class NavigateParams(MoveParams):
    url: str = Field(description="The address.")


def checked_url(call: Call, typed: str) -> str:
    url = complete_url(typed)
    if refusal := AddressPolicy(call.browser.own_ports, call.caller.confinement).opening_refusal(url):
        raise Forbidden(refusal)
    return url


@operation("new", Needs.BROWSER, body="url", reports_wall=True)
async def new(call: Call, params: NewParams) -> Json:
    """Opens a background tab and waits for its page. Returns the `targetId` that other operations need."""
    url = checked_url(call, params.url) if params.url.strip() not in ("", "about:blank") else None
    tab = await call.browser.open_tab(params.agent, call.caller.confinement)
    call.use(tab)
    call.error_details["targetId"] = tab.id
    if params.record:
        _ = tab.console, tab.requests
    try:
        await tab.ready()
        if url is None:
            return {"targetId": tab.id, "url": "about:blank", "status": 0, "ready": "complete"}
        reply = await _arrive(call, navigation.navigate(tab, url, LoadState[params.wait.upper()]), params.wait)
    except (BadRequest, Forbidden):
        call.error_details.clear()
        await call.browser.close_tab(tab.id)
        raise
    except asyncio.CancelledError:
        if call.seconds_left > _TIMER_SLACK:  # the caller hung up, or was paused, so nobody will learn its id
            call.error_details.clear()
            call.browser.discard(tab.id)
        raise
    return {"targetId": tab.id} | {key: reply[key] for key in reply if key not in ("frameId", "loaderId")}


@operation("navigate", Needs.TAB, body="url", reports_wall=True)
async def navigate(call: Call, params: NavigateParams) -> Json:
    """Loads another address in the tab and waits for it."""
    url = checked_url(call, params.url)
    await _prepare_to_leave(call)
    return await _arrive(call, navigation.navigate(call.tab, url, LoadState[params.wait.upper()]), params.wait)


@operation("back", Needs.TAB, reports_wall=True)
async def back(call: Call, params: MoveParams) -> Json:
    """Goes one page back."""
    return await _move(call, -1, params.wait)


@operation("forward", Needs.TAB, reports_wall=True)
async def forward(call: Call, params: MoveParams) -> Json:
    """Goes one page forward."""
    return await _move(call, 1, params.wait)


@operation("reload", Needs.TAB, reports_wall=True)
async def reload(call: Call, params: MoveParams) -> Json:
    """Loads the page again. Also revives a crashed or discarded tab."""
    return await _move(call, 0, params.wait)


async def _move(call: Call, step: int, wait: Wait) -> Json:
    await _prepare_to_leave(call)
    load_state = LoadState[wait.upper()]
    going = navigation.traverse(call.tab, step, load_state) if step else navigation.reload(call.tab, load_state)
    reply = await _arrive(call, going, wait)
    return {"ok": reply.get("navigated", True), **reply}


async def _prepare_to_leave(call: Call) -> None:
    """A page that is crashed or stuck can still be left."""
    with contextlib.suppress(TabCrashed):
        await completes_within(LEAVE_PAGE_TIMEOUT, call.tab.ready())
    if not call.tab.record.ownership.disposable:  # its beforeunload dialog would take the front
        await call.browser.active_tabs.poll()


async def _arrive(call: Call, going: Awaitable[Json | None], wait: Wait) -> Json:
    tab, main, load_state = call.tab, call.tab.frames.main, LoadState[wait.upper()]
    document = main.document
    early_inspection = tab.tasks.spawn(_inspect_on_arrival(call, document, load_state))
    tab.navigations_asked = number = tab.navigations_asked + 1
    try:
        reply = await going or {}
        if tab.navigations_asked != number:
            raise NavigationFailed("Another call navigated the tab first.", errorText="net::ERR_ABORTED", url=main.url)
        if load_state is LoadState.COMMIT:  # asking the page could mean waiting for its scripts
            ready = ("loading", "interactive", "complete")[main.document.load_state]
            return {"url": main.url, "status": main.document.status, "ready": ready} | reply
        reached, state = main.document, None
        if reached is not document and reached.load_state >= load_state:
            await asyncio.wait([early_inspection], timeout=EARLY_INSPECTION_TIMEOUT)
            state = call.service.inspector.remembered(main)
        state = state or await call.inspect()
        while main.document is not reached:  # it moved on by itself as soon as it had loaded
            await navigation.wait_for_load_state(tab, load_state)
            navigation.require_loaded(tab)
            reached, state = main.document, await call.inspect()
    except DialogOpen as error:
        reply = {"url": main.url, "status": main.document.status, "dialog": error.details["dialog"]}
        left = main.document is not document
        return reply | ({"ready": "loading"} if left else {"ready": "complete", "navigated": False})
    finally:
        early_inspection.cancel()
    return {"url": main.url, "status": state.status, "ready": state.ready_state} | reply


async def _inspect_on_arrival(call: Call, old: Document, load_state: LoadState) -> None:
    """A question asked only after the load would queue behind the page's first paint."""
    await call.tab.updates.until(lambda: call.frame.document is not old)
    await call.service.inspector.inspect(call.frame, load_state)

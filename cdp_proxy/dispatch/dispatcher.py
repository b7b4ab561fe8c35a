"""Runs an operation for a caller: policy, pause, deadline, and the entry in the feed."""

import asyncio
import contextlib
import logging
from collections.abc import Mapping
from time import monotonic
from typing import cast

from cdp_proxy.concurrency import completes_within
from cdp_proxy.dispatch.call import Call, Caller
from cdp_proxy.dispatch.declaration import Needs, Operation, Params, TabParams
from cdp_proxy.dispatch.redaction import redacted
from cdp_proxy.dispatch.results import Result
from cdp_proxy.dispatch.service import Service
from cdp_proxy.errors import (
    BadRequest,
    BrowserUnavailable,
    DocumentGone,
    Forbidden,
    Paused,
    ProxyError,
    Timeout,
    WaitingAuthorization,
)
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import STUCK_PAGE_TIMEOUT, VERDICT_TIMEOUT

log = logging.getLogger(__name__)


async def dispatch(service: Service, operation: Operation, arguments: Mapping[str, object], caller: Caller) -> Result:
    """Raises only ProxyError. Cancelling it abandons the work where it stands."""
    params = operation.parse(arguments)
    call = Call(service, caller, params.timeout / 1000)
    outcome = "cancelled"
    service.active_requests += 1
    try:
        result = await execute(call, operation, params)
        outcome = "ok"
        return result
    except ProxyError as error:
        outcome = error.code
        raise
    finally:
        service.active_requests -= 1
        service.feed.publish(
            "operation",
            op=operation.name,
            target=call.tabs_in_use[0].id if call.tabs_in_use else None,
            agent=params.agent or (call.tabs_in_use[0].record.agent if call.tabs_in_use else None),
            remote=caller.confinement is not None,
            person=caller.is_person,
            outcome=outcome,
            ms=round((monotonic() - call.began) * 1000, 1),
        )


async def execute(call: Call, operation: Operation, params: Params) -> Result:
    """`dispatch` with no entry in the feed, for a part of a call that has its own deadline."""
    try:
        admit(call, operation, params)
        result = await _run_until_deadline(call, operation, params)
        if operation.reports_wall and isinstance(result, dict):
            await _add_verdict(call, result)
        return result if operation.verbatim else cast(Result, redacted(result))
    except ProxyError as error:
        error.message, error.details = redacted(error.message), call.error_details | error.details
        steps = {"results": error.details["results"]} if "results" in error.details else {}  # each judged already
        error.details = redacted(error.details | dict.fromkeys(steps)) | steps
        raise
    except Exception as error:
        log.exception("%s failed", operation.name)
        fault = type(error).__name__
        raise ProxyError(f"{operation.name} met a fault in the daemon ({fault}); see its log.") from None
    finally:
        call.end()


def admit(call: Call, operation: Operation, params: Params) -> None:
    call.service.require_running(operation.pausable and not call.caller.is_person)
    if call.caller.confinement:
        if not operation.remote:
            raise Forbidden(f"{operation.name} is not open to remote callers.")
        if operation.local_files and getattr(params, operation.local_files) is not None:
            raise Forbidden("A remote caller can neither read nor write files on this machine.")


async def _connect(call: Call) -> None:
    connector = call.service.connector
    try:
        if connector.context is None and not await completes_within(call.seconds_left, connector.connect()):
            if connector.state == "connecting":
                raise WaitingAuthorization("The browser is waiting for the person to allow the connection.")
            raise Timeout("The browser was not found, or had not started, in time.")
        call.browser = connector.context or await connector.connect()
    except BrowserUnavailable:
        if call.caller.confinement is None:
            raise
        raise BrowserUnavailable(  # the cause names local folders and ports
            "That machine's daemon cannot reach its browser.",
            next="Ask the person there to run `cdp-proxy check-deps`, which says why.",
        ) from None


async def _run_until_deadline(call: Call, operation: Operation, params: Params) -> Result:
    if operation.needs is not Needs.NOTHING:
        await _connect(call)
        admit(call, operation, params)  # that may have taken minutes
    deadline = asyncio.timeout(None if operation.overtime is None else call.seconds_left + operation.overtime)
    running = call.service.pause.running
    try:
        async with deadline:
            if operation.overtime is not None and operation.pausable and not call.caller.is_person:
                running.add(deadline)
            if isinstance(params, TabParams):
                await _find_target(call, operation, params)
            while True:
                try:
                    return await operation.handler(call, params)
                except DocumentGone:
                    if not operation.repeatable or call.frame.detached:
                        raise
                    await call.tab.changed()
    except TimeoutError:
        for tab in call.tabs_in_use:
            if tab.record.ownership.disposable:
                tab.stop_runaway_script(call.began, STUCK_PAGE_TIMEOUT)
        if deadline in call.service.pause.stopped:
            raise Paused(
                f"The person paused all agents while {operation.name} was running, so it may be done in part.",
                next="Wait for the person to resume, then look at the page before you repeat it.",
            ) from None
        waiting = any(tab.frames.main.navigating for tab in call.tabs_in_use)
        cause = ": the tab is still waiting for a server's answer" if waiting else ""
        raise Timeout(f"{operation.name} did not finish within {params.timeout} ms{cause}.") from None
    finally:
        running.discard(deadline)


async def _find_target(call: Call, operation: Operation, params: TabParams) -> None:
    browser = call.browser
    page_id = params.target if params.target in browser.attached else await browser.page_of(params.target)
    call.caller.require_access(browser.records.get(page_id), params.agent)
    if page_id != params.target and operation.needs is not Needs.FRAME:
        raise BadRequest(f"{operation.name} works on a whole tab, not on a frame.", next=f"Use target={page_id}.")
    tab = await browser.attach(page_id)
    if not operation.during_handoff:
        tab.require_not_with_person()
    call.use(tab)
    if operation.needs is not Needs.TAB:
        await tab.ready()
        await browser.lapses.checked(tab.id)  # before our own input can hide the person's
        if page_id != params.target:
            call.frame = await browser.frame_of(tab, params.target)
        call.frame.require_usable()


async def _add_verdict(call: Call, reply: Json) -> None:
    """The work is done by now, so a page that has stopped answering must not turn it into an error."""
    inspector, frame = call.service.inspector, call.frame
    state = inspector.remembered(frame)
    if state is None and not frame.navigating:
        with contextlib.suppress(ProxyError, TimeoutError):
            async with asyncio.timeout(min(VERDICT_TIMEOUT, call.seconds_left)):
                state = await inspector.inspect(frame)
    if state and state.verdict:
        reply["challenge"] = state.verdict.as_json()

"""What the dashboard shows of this machine. Nothing here connects, enters the feed or counts as use of a tab."""

import asyncio
import contextlib
from time import time

from cdp_proxy.browser.content.capture import thumbnail_image
from cdp_proxy.browser.tabs.browser import Browser
from cdp_proxy.dispatch.call import Caller
from cdp_proxy.dispatch.results import Binary
from cdp_proxy.dispatch.service import Service
from cdp_proxy.errors import BadRequest, Busy, Forbidden, ProxyError, TargetNotFound, Timeout
from cdp_proxy.json_codec import Json
from cdp_proxy.readiness.handoffs import LIFETIME, Handoff
from cdp_proxy.server.health import health
from cdp_proxy.timeouts import DASHBOARD_TIMEOUT

_HEALTH_SHOWN = ("instanceId", "version", "connectionState", "headless", "maintenance", "paused")
_LONGEST_TITLE = 300
_LONGEST_URL = 2000


async def overview(service: Service, caller: Caller) -> Json:
    tabs: list[Json] = []
    if browser := service.connector.context:
        try:
            with contextlib.suppress(ProxyError):  # the connection was lost, which the state below says
                tabs = await asyncio.wait_for(_tabs(browser, caller), DASHBOARD_TIMEOUT)
        except TimeoutError:
            raise Timeout("The browser does not answer.") from None
    state, chosen = health(service), service.connector.source.browser
    return {
        **{key: state[key] for key in _HEALTH_SHOWN},
        "browser": chosen and chosen.label,
        "pausedBy": sorted(service.pause.by),
        "tabs": tabs,
        "handoffs": [_described(each) for each in service.handoffs.pending if _may_see(caller, each)],
    }


async def thumbnail(service: Service, caller: Caller, target: str) -> Binary:
    """A JPEG of an agent tab that the person does not have."""
    _require_running(service, caller)
    record, browser = service.records.get(target), service.connector.context
    caller.require_access(record, None)
    if not (browser and record and record.ownership.managed and (tab := browser.attached.get(target))):
        raise TargetNotFound(f"No agent tab has the id {target[:100]!r}.")
    try:
        async with asyncio.timeout(DASHBOARD_TIMEOUT):
            await browser.active_tabs.poll()
            if browser.active_tabs.is_active(record.tab_target_id):
                raise Busy("The person has this tab in front.")
            return Binary(await thumbnail_image(tab), "image/jpeg")
    except TimeoutError:
        raise Timeout("The tab is not painting.") from None


async def show_handoff(service: Service, caller: Caller, handoff_id: str) -> Json:
    """Brings a pending hand-off's tab to the front, because the person asked."""
    _require_running(service, caller)
    handoff = service.handoffs.get(handoff_id)
    if not _may_see(caller, handoff):
        raise Forbidden("This hand-off is for a tab that was not opened through the relay.")
    if handoff.status != "pending":
        raise BadRequest(f"This hand-off has already ended: {handoff.status}.")
    await service.handoffs.show(handoff, asked_by_person=True)
    return {"ok": True}


def _require_running(service: Service, caller: Caller) -> None:
    """A pause set on this machine also holds against a dashboard elsewhere."""
    service.require_running(pausable=caller.confinement is not None and "local" in service.pause.by)


def _may_see(caller: Caller, handoff: Handoff) -> bool:
    return caller.confinement is None or handoff.remote


async def _tabs(browser: Browser, caller: Caller) -> list[Json]:
    """Agent tabs, and those of the person's that an agent is using, oldest first."""
    if not browser.records:
        return []
    await browser.active_tabs.poll()
    pages = {info["targetId"]: info for info in await browser.pages()}
    listed = []
    for target, record in browser.records.items():
        tab = browser.attached.get(target)
        if target in pages and caller.may_see(record) and (record.ownership.managed or tab):
            obstacle = tab and tab.session.blocked_by
            listed.append(
                {
                    "targetId": target,
                    "title": pages[target]["title"][:_LONGEST_TITLE],
                    "url": pages[target]["url"][:_LONGEST_URL],
                    "agent": record.agent,
                    "managed": record.ownership.managed,
                    "working": record.active_calls > 0,
                    "withPerson": not record.ownership.may_use or browser.active_tabs.is_active(record.tab_target_id),
                    "obstacle": obstacle.code if obstacle else None,
                }
            )
    return listed


def _described(handoff: Handoff) -> Json:
    return {
        "handoffId": handoff.id,
        "targetId": handoff.target_id,
        "url": handoff.url[:_LONGEST_URL],
        "reason": handoff.reason,
        "agent": handoff.agent,
        "challenge": handoff.challenge,
        "secondsLeft": round(handoff.created_at + LIFETIME - time()),
    }

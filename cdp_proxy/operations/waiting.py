"""Waits for something to hold in a page."""

import asyncio
import contextlib
import re
from typing import Self
from urllib.parse import unquote

from pydantic import Field, model_validator

from cdp_proxy.browser.content.markdown import read_page
from cdp_proxy.browser.locate.search import find_all
from cdp_proxy.browser.locate.syntax import parse_locator
from cdp_proxy.browser.page.child_frames import ask_child
from cdp_proxy.browser.page.evaluation import evaluate
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.settling import is_idle_for
from cdp_proxy.concurrency import completes_within
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import LONGEST_WAIT_MS, Needs, TabParams, operation
from cdp_proxy.errors import BadRequest, DocumentGone, ProxyError, ScriptError, Timeout
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import WAIT_REPORT_TIMEOUT

CONDITIONS = ("text", "locator", "gone", "url", "js", "idle")
_IDLE_MS = 500
_SHOWN_CHARACTERS = 500


class WaitParams(TabParams):
    text: str | None = Field(None, pattern=r"\S", description="Words that must be visible.")
    locator: str | None = Field(None, pattern=r"\S", description="An element that must be visible.")
    gone: str | None = Field(None, pattern=r"\S", description="A locator, or words, that must not be visible.")
    url: str | None = Field(None, min_length=1, description="Part of the address; * stands for anything.")
    js: str | None = Field(None, pattern=r"\S", description="A script whose value must be truthy.")
    idle: bool | int | None = Field(None, description="No requests or DOM changes for 500 ms, or this many.")

    @model_validator(mode="after")
    def _has_condition(self) -> Self:
        if not any(getattr(self, name) for name in CONDITIONS):
            raise ValueError(f"the body must be a JSON object with one of {', '.join(CONDITIONS)}")
        if not 0 <= (self.idle or 0) <= LONGEST_WAIT_MS:
            raise ValueError(f"idle must be true, or from 1 to {LONGEST_WAIT_MS} ms")
        return self


def address_matches(pattern: str, url: str) -> bool:
    position = 0
    for piece in pattern.split("*"):
        if (position := url.find(piece, position)) < 0:
            return False
        position += len(piece)
    return True


@operation("wait", Needs.PAGE, body=CONDITIONS, reports_wall=True, overtime=WAIT_REPORT_TIMEOUT + 0.1)
async def wait(call: Call, params: WaitParams) -> Json:
    """Returns as soon as every given condition holds, across navigations and frames."""
    tab = call.tab
    unmet: Json = {}

    async def until_met() -> None:
        while True:
            with contextlib.suppress(DocumentGone):
                if not tab.frames.main.navigating and await _holds(call, params, unmet):
                    return
            await tab.changed()

    with tab.network.watching.held() if params.idle else contextlib.nullcontext():
        if await completes_within(call.seconds_left, until_met()):
            return {"ok": True, "url": tab.frames.main.url}
    await completes_within(WAIT_REPORT_TIMEOUT, _describe_page(call, unmet))
    wanted = ", ".join(f"{name}={str(value)[:200]!r}" for name in CONDITIONS if (value := getattr(params, name)))
    shown = f" The page shows: {unmet.pop('shows')}" if "shows" in unmet else ""
    raise Timeout(f"{wanted} did not hold within {params.timeout} ms.{shown}", url=tab.frames.main.url, **unmet)


async def _holds(call: Call, params: WaitParams, unmet: Json) -> bool:
    tab = call.tab
    if params.url and not any(address_matches(params.url, url) for url in _spellings(tab.frames.main.url)):
        return False
    if params.text and not await _is_visible(call, f"text={params.text}"):
        return False
    if params.locator and not await _is_visible(call, params.locator):
        return False
    if params.gone and not (
        await _all_frames_answer(call) and await _is_gone(call, params.gone) and await _all_frames_answer(call)
    ):
        return False
    if params.js and not await _is_truthy(call, params.js, unmet):
        return False
    return not params.idle or await is_idle_for(tab, (_IDLE_MS if params.idle == 1 else params.idle) / 1000)


def _spellings(url: str) -> tuple[str, str]:
    return url, unquote(url)


async def _is_visible(call: Call, locator: str) -> bool:
    return any(match.visible for match in await find_all(call.tab, locator))


async def _all_frames_answer(call: Call) -> bool:
    """A search finds nothing in a frame that is busy, which is not the same as nothing being there."""
    others = [frame for frame in call.tab.frames if frame.cross_process and frame.usable]
    answers = await asyncio.gather(*(ask_child(each, scripts.watch_for_change) for each in others))
    return None not in answers


async def _is_gone(call: Call, wanted: str) -> bool:
    """`Loading` is a valid selector that matches nothing, so bare words are looked for as text too."""
    if parse_locator(wanted).kind != "css":
        return not await _is_visible(call, wanted)
    if re.match(r"\s*\w", wanted) and await _is_visible(call, f"text={wanted}"):
        return False
    try:
        return not await _is_visible(call, wanted)
    except BadRequest:
        if re.search(r"[#\[>]|^\s*\W", wanted):
            raise
        return True


async def _is_truthy(call: Call, script: str, unmet: Json) -> bool:
    """A script that throws is not true yet: what it looks at may be still to come."""
    try:
        reply = await evaluate(call.tab, call.frame, script, call.seconds_left + 1, truth_only=True)
    except ScriptError as error:
        if error.details.get("compiled") is False:
            raise
        unmet["scriptError"] = error.message[:500]
        return False
    unmet.pop("scriptError", None)
    return bool(reply.get("value"))


async def _describe_page(call: Call, details: Json) -> None:
    with contextlib.suppress(ProxyError):
        state = await call.inspect()
        details["title"] = state.title
        if state.verdict:
            details["challenge"] = state.verdict.as_json()
        body = (await read_page(call.tab, links=False)).body
        details["shows"] = " ".join(body[: 4 * _SHOWN_CHARACTERS].split())[:_SHOWN_CHARACTERS] or "nothing"

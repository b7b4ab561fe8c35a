"""Seeing a page: its text and controls, with refs to act on."""

import json
from dataclasses import replace
from typing import Literal

from pydantic import Field

from cdp_proxy.browser.content.lines import fitting
from cdp_proxy.browser.content.rendered import wait_for_frames, wait_out_placeholder
from cdp_proxy.browser.content.snapshot import Snapshot, SnapshotOptions, snapshot_frame
from cdp_proxy.browser.page.navigation import require_loaded
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import Needs, TabParams, operation
from cdp_proxy.dispatch.paging import Paged, cut
from cdp_proxy.dispatch.results import Text

_URL_LENGTH = 200
_PLACEHOLDER_LINES = 40


class SnapshotParams(Paged, TabParams):
    view: Literal["full", "controls"] = Field("full", description="`controls` leaves out ordinary text.")
    within: str | None = Field(None, description="A locator: only this element.")
    diff: bool = Field(False, description="Only what changed since the last snapshot.")


@operation("snapshot", Needs.FRAME, repeatable=True)
async def snapshot(call: Call, params: SnapshotParams) -> Text:
    """The page's text and controls, one a line. Use a ref such as `e12` as a locator."""
    continues = "offset" in params.model_fields_set
    options = SnapshotOptions(
        view=params.view,
        find_viewport=bool(params.limit) and not continues and not params.diff,
        memory="snapshot",
        since="" if not params.diff else "same" if params.offset else "last",
    )
    await wait_for_frames(call.tab, call.seconds_left / 2)
    require_loaded(call.tab)
    if params.within is None:
        page = await snapshot_frame(call.frame, options)
        if (
            len(page.lines) < _PLACEHOLDER_LINES
            and not params.diff
            and await wait_out_placeholder(call.tab, call.seconds_left / 2)
        ):
            page = await snapshot_frame(call.frame, options)
    else:
        root = await call.locator(params.within).find()
        page = await snapshot_frame(root.frame, replace(options, root_id=root.id))

    head = [] if params.diff or params.within else [_page_line(page.title, call.frame.url)]
    head += await _warnings(call)
    lines = [line.written(call.tab.record.refs) for line in page.lines]
    body = [*lines, *(f"gone: {text}" for text in page.gone)]
    nothing = "[No change]" if params.diff else "[Nothing to show]"
    text = "\n".join([*head, *(body or [nothing]), ""])
    if options.find_viewport and len(text) > params.limit:
        return Text(_from_viewport(text, head, lines, page, params.limit))
    return Text(cut(text, params.offset, params.limit))


async def _warnings(call: Call) -> list[str]:
    state = call.service.inspector.remembered(call.frame) or await call.inspect()
    if verdict := state.verdict:
        return [f"[Not the content: a {verdict.vendor} {verdict.kind} page. GET /ready says what to do]"]
    return [f"[HTTP {state.status}: this is an error page]"] if state.status >= 400 else []


def _page_line(title: str, url: str) -> str:
    shown_url = url if len(url) <= _URL_LENGTH else url[:_URL_LENGTH] + "…"
    return f"page {json.dumps(title, ensure_ascii=False)} {shown_url}"


def _from_viewport(text: str, head: list[str], lines: list[str], page: Snapshot, limit: int) -> str:
    """One part of `text`, led by the alerts and dialogs that lie outside it."""
    first = page.viewport_line
    start = sum(len(line) + 1 for line in [*head, *lines[:first]])
    alert_room = limit // 10
    room = max(limit - sum(len(line) + 1 for line in head), 1)
    surely_shown = range(first, first + len(fitting(lines[first:], room - alert_room)))
    outside = (lines[at] for at, line in enumerate(page.lines) if line.urgent and at not in surely_shown)
    lead = [*head, *fitting(outside, alert_room)]
    room = max(limit - sum(len(line) + 1 for line in lead), 1)
    part = cut(text, start, room)
    if not first:
        return "\n".join([*lead, part])
    note = f"[Cut: this starts at the viewport, {start} characters in. The top is at offset=0]"
    return "\n".join([*lead, note, part] if len(text) - start > room else [*lead, part + note, ""])

"""A page as Markdown, with a note wherever it could be mistaken for the content that was asked for."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field, model_validator

from cdp_proxy.browser.content.markdown import PageContent, Scope, read_page
from cdp_proxy.browser.content.rendered import read_rendered
from cdp_proxy.browser.content.text_search import find_lines, find_passages, outline
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import Needs, TabParams, operation
from cdp_proxy.dispatch.paging import Paged, cut
from cdp_proxy.dispatch.results import Text
from cdp_proxy.errors import DocumentGone
from cdp_proxy.operations.readiness import DEFAULT_GRACE_MS, require_content

_LONGEST_HEADER_VALUE = 2000  # a data: address holds the whole page


class ReadOptions(Paged):
    scope: Scope = Field("main", description="`page` keeps navigation and footers too.")
    within: str | None = Field(None, min_length=1, description="Locator of the one element to read.")
    find: str | None = Field(None, pattern=r"\S", description="Only the passages that mention this.")
    outline: bool = Field(False, description="Only the headings.")
    links: bool = Field(True, description="Give the addresses of links and images.")

    @model_validator(mode="after")
    def _one_selection(self) -> Self:
        if self.find and self.outline:
            raise ValueError("give find or outline, not both")
        return self


class ReadParams(ReadOptions, TabParams):
    pass


@operation("read", Needs.PAGE, repeatable=True)
async def read(call: Call, params: ReadParams) -> Text:
    """The page's main content as Markdown, frames included. Refuses a challenge or a block page."""
    await require_content(call)
    _, markdown = await read_content(call, params, DEFAULT_GRACE_MS)
    return Text(markdown, "text/markdown")


async def read_content(call: Call, options: ReadOptions, grace_ms: int) -> tuple[int, str]:
    """The status and the text, once the page has rendered. The verdict is on the document that was read."""
    tab, judged = call.tab, call.frame.document

    async def read_once() -> PageContent:
        nonlocal judged
        judged = call.frame.document
        if judged.unreachable:  # the words on it are the browser's, not the site's
            return PageContent("", call.frame.url, "")
        within = await call.locator(options.within).find() if options.within else None
        return await read_page(tab, scope=options.scope, within=within, links=options.links)

    reading = await read_rendered(tab, read_once, call.wait_budget)
    seen = call.service.inspector.remembered(call.frame) or await call.inspect()
    state = await require_content(call, grace_ms) if seen.verdict or judged.unreachable else seen
    if call.frame.document is not judged or seen.verdict:
        raise DocumentGone("The page changed while it was being read.")
    return state.status, present(reading, state.status, options)


def present(reading: PageContent, status: int, options: ReadOptions) -> str:
    body = _selection(reading, options)
    fields = [("Title", reading.title), ("URL", reading.url)]
    fields += [("Note", note) for note in _notes(reading, status, options, body)]
    header = "".join(f"{name}: {_one_line(value)}\n" for name, value in fields if value)
    return cut(f"{header}\n{body}", options.offset, options.limit)


def _selection(reading: PageContent, options: ReadOptions) -> str:
    if options.find:
        return (find_lines if reading.form == "text" else find_passages)(reading.body, options.find)
    return outline(reading.body) if options.outline else reading.body


def _notes(reading: PageContent, status: int, options: ReadOptions, selection: str) -> Iterator[str]:
    subject = "element" if options.within else "page"
    if status >= 400:
        yield f"HTTP {status}. This is the site's error page, not the content."
    if reading.form == "media":
        yield f"This document is {reading.media_type}, not a page, and its contents were not read."
    elif not reading.body.strip():
        yield f"The {subject} is empty: it shows no text."
    elif not selection and options.find:
        wider = "" if options.within or options.scope == "page" else " scope=page looks beyond the main content."
        yield f'No passage mentions "{options.find}".{wider}'
    elif not selection:
        yield f"The {subject} has no headings."
    if reading.partial:
        yield "A list shows only the rows near its scroll position. Scroll it and read again for more."
    if reading.pending:
        yield "The content may still be loading."


def _one_line(value: str) -> str:
    line = " ".join(value.split())
    return line if len(line) <= _LONGEST_HEADER_VALUE else f"{line[:_LONGEST_HEADER_VALUE]}…"

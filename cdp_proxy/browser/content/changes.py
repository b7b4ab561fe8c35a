"""What an action changed on the page, for its reply."""

from dataclasses import dataclass

from cdp_proxy.browser.content.lines import Line, fitting
from cdp_proxy.browser.content.snapshot import SnapshotOptions, take_snapshot
from cdp_proxy.browser.page.frames import Document
from cdp_proxy.browser.page.tab import Tab

_LIMIT = 2000
_CUT_NOTE = "[Cut: GET /snapshot shows the rest]"


@dataclass(frozen=True)
class Baseline:
    """The lines to compare with stay in the page, so only a tab's newest baseline can be used."""

    document: Document
    boilerplate: set[str]


async def baseline(tab: Tab) -> Baseline:
    page = await take_snapshot(tab, SnapshotOptions(view="edges", memory="action"))
    return Baseline(tab.frames.main.document, {line.text for line in page.lines})


async def changed_since(tab: Tab, before: Baseline) -> str:
    """The lines that appeared or changed; after a navigation, the most telling lines of the new page."""
    navigated = tab.frames.main.document is not before.document
    page = await take_snapshot(tab, SnapshotOptions(view="brief", memory="action", since="" if navigated else "same"))
    if page.lines:
        return _report(tab, page.lines, before.boilerplate if navigated else set())
    if not page.gone:
        return ""
    more = f" (and {page.gone_count - 1} more)" if page.gone_count > 1 else ""
    return f"gone: {page.gone[0][:80]}{more}"


def _report(tab: Tab, lines: list[Line], boilerplate: set[str]) -> str:
    """Everything if it fits. Otherwise the best lines, in the order of the page."""
    refs = tab.record.refs
    if sum(len(line.text) for line in lines) <= _LIMIT:  # spares a long page the refs that are cut
        whole = "\n".join(line.written(refs) for line in lines)
        if len(whole) <= _LIMIT:
            return whole

    def priority(index: int) -> tuple[bool, bool, bool]:
        line = lines[index]
        return not line.urgent, not line.main, not line.main and line.text in boilerplate

    best = sorted(range(len(lines)), key=priority)
    texts = fitting((lines[index].written(refs) for index in best), _LIMIT - len(_CUT_NOTE))
    return "\n".join([*(text for _, text in sorted(zip(best, texts, strict=False))), _CUT_NOTE])

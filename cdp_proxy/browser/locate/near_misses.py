"""The controls that a locator which matched nothing may have meant."""

import difflib
import re

from cdp_proxy.browser.content.snapshot import SnapshotOptions, take_snapshot
from cdp_proxy.browser.page.tab import Tab

_NAME = re.compile(r'\w+ "((?:\\.|[^"\\])+)"')
_COMPARED_CONTROLS = 2000


async def near_misses(tab: Tab, text: str) -> list[str]:
    lines = (await take_snapshot(tab, SnapshotOptions(view="controls"))).lines
    by_name = {
        name[1].casefold(): line for line in lines[:_COMPARED_CONTROLS] if line.id and (name := _NAME.match(line.text))
    }
    close = difflib.get_close_matches(text[:200].casefold(), by_name, n=3, cutoff=0.65)
    return [by_name[name].written(tab.record.refs)[:200] for name in close]

"""Each operation on a workbench page: what to ask, and how to know that it was done, whoever did it."""

import io
import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from PIL import Image
from pypdf import PdfReader

from benchmarks.drivers import Driver, as_bytes, as_text
from benchmarks.pages import TITLE
from benchmarks.report import Report
from benchmarks.rig import Rig
from benchmarks.timing import Attempt, race, require

_LOADED = f"document.title == '{TITLE}' && document.readyState == 'complete' && seen.clicks == 0"
_AWAIT_LOAD = "new Promise(done => document.readyState == 'complete' ? done() : addEventListener('load', () => done()))"
_CLEAR = "seen = {clicks: 0}; field.value = upload.value = ''; field.focus(); scrollTo(0, 0)"
_CLICKED = "seen.clicks == 1 && seen.trusted"
_LOADING = {"rest": 0.1, "seconds": 1.5}
_visits = itertools.count()


@dataclass
class Case:
    op: str
    arguments: dict[str, Any] = field(default_factory=dict)
    says: str = ""  # in the reply
    holds: str = ""  # in the page afterwards
    before: Callable[[Driver], object] = lambda driver: driver.eval(_CLEAR)
    after: Callable[[Driver, Any], object] = lambda driver, reply: None
    pace: dict[str, float] = field(default_factory=dict)

    def briefly(self, least: int = 3) -> "Case":
        return replace(self, pace=self.pace | {"seconds": self.pace.get("seconds", 1) / 3, "least": least})

    def attempt(self, driver: Driver) -> Attempt:
        def check(reply: Any) -> None:
            require(not self.says or self.says in as_text(reply), reply)
            require(not self.holds or driver.eval(self.holds) is True, f"not so in the page: {self.holds}")
            self.after(driver, reply)

        return Attempt(lambda: driver.do(self.op, **self.arguments), check, lambda: self.before(driver))


def _is_picture(_: Driver, reply: Any) -> None:
    picture = Image.open(io.BytesIO(as_bytes(reply)))
    darkest, lightest = picture.convert("L").getextrema()
    require(picture.width > 1000 and lightest - darkest > 128, f"a blank or small picture, {picture.size}")


def _is_document(_: Driver, reply: Any) -> None:
    require("Nothing" in (text := PdfReader(io.BytesIO(as_bytes(reply))).pages[0].extract_text()), text)


def _is_closed(driver: Driver, _: Any) -> None:
    require("doomed" not in (tabs := as_text(driver.do("targets"))), tabs)


def cases(url: str, says: str) -> dict[str, Case]:
    """`says` is text near the top of the page."""

    def leave(driver: Driver) -> None:
        driver.do("navigate", url=f"{url}?first{next(_visits)}")
        driver.do("navigate", url=f"{url}?second")

    def leave_and_return(driver: Driver) -> None:
        leave(driver)
        driver.do("back")

    def mark(driver: Driver) -> None:
        driver.eval("seen.clicks = 1")

    def start_recording(driver: Driver) -> None:
        driver.do("logs"), driver.do("requests")
        driver.eval("console.log('noted'); fetch('/noted').then(reply => reply.text())")

    def fresh(driver: Driver) -> None:
        driver.do("navigate", url=url)

    quiet, go = {"changes": 0}, {"locator": "#go"}
    opened = f"document.title == '{TITLE}' && /new/.test(location.search) && document.readyState != 'loading'"
    return {
        "new": Case(
            "new",
            {"url": f"{url}?new"},
            holds=opened,
            after=lambda driver, _: driver.do("close"),
            pace={"rest": 0.2, "seconds": 7},
        ),
        "close": Case(
            "close", before=lambda driver: driver.do("new", url=f"{url}?doomed"), after=_is_closed, pace={"least": 3}
        ),
        "navigate": Case("navigate", {"url": url}, holds=_LOADED, before=mark, pace=_LOADING | {"seconds": 4}),
        "reload": Case("reload", holds=_LOADED, before=mark, pace=_LOADING | {"least": 3}),
        "back": Case("back", holds="location.search.startsWith('?first')", before=leave, pace={"least": 3}),
        "forward": Case("forward", holds="location.search == '?second'", before=leave_and_return, pace={"least": 3}),
        "fetch": Case("fetch", {"url": url}, says, pace=_LOADING | {"least": 3}),
        "pdf": Case("pdf", before=lambda driver: driver.eval("said.textContent = 'Nothing yet'"), after=_is_document),
        "eval": Case("eval", {"expression": "1234 * 5678"}, "7006652"),
        "info": Case("info", says=TITLE),
        "targets": Case("targets", says=".workbench"),
        "ready": Case("ready", says='"ready": true'),
        "wait": Case("wait", {"text": says}),
        "read": Case("read", says=says),
        "snapshot": Case("snapshot", says=says),
        "screenshot": Case("screenshot", after=_is_picture, pace={"seconds": 2.5}),
        "screenshot, after a pause": Case("screenshot", after=_is_picture, pace={"pause": 2.2, "least": 3}),
        "click?changes=0": Case("click", go | quiet, holds="seen.clicks == 1"),
        "clickAt?changes=0": Case("clickAt", go | quiet, holds=_CLICKED, pace={"seconds": 1.5}),
        "clickAt?changes=0, after a pause": Case(
            "clickAt", go | quiet, holds=_CLICKED, pace={"pause": 2.2, "least": 3}
        ),
        "clickAt?changes=0, first in a document": Case(
            "clickAt", go | quiet, holds=_CLICKED, before=fresh, pace=_LOADING | {"least": 3}
        ),
        "clickAt": Case("clickAt", go, holds=_CLICKED),
        "clickXY?changes=0": Case("clickXY", {"x": 30, "y": 20} | quiet, holds=_CLICKED),
        "hover?changes=0": Case("hover", go | quiet, holds="seen.hover"),
        "drag?changes=0": Case("drag", {"from": "#grip", "to": "#bay"} | quiet, holds="seen.dropped"),
        "fill?changes=0": Case("fill", {"fields": {"#field": "hello"}} | quiet, holds="field.value == 'hello'"),
        "type?changes=0": Case("type", {"text": "hello"} | quiet, holds="field.value == 'hello'"),
        "press?changes=0": Case("press", {"keys": "a"} | quiet, holds="field.value == 'a'"),
        "setFiles?changes=0": Case(
            "setFiles", {"selector": "#upload", "files": [__file__]} | quiet, holds="upload.files.length == 1"
        ),
        "scroll?waitMs=0": Case("scroll", {"y": 300, "waitMs": 0}, holds="scrollY == 300"),
        "dialog": Case(
            "dialog", {"accept": 1}, holds="seen.answer", before=_raise_dialog, pace={"least": 3, "most": 10}
        ),
        "frames": Case("frames", says="/inner", before=lambda driver: driver.eval(_ADD_FRAME)),
        # Last, as recording stays on and would be paid for by the others.
        "logs": Case("logs", says="noted", before=start_recording, pace={"most": 10}),
        "requests": Case("requests", says="/noted", before=start_recording, pace={"most": 10}),
    }


_ADD_FRAME = """frames.length || new Promise(onload =>
    document.body.append(Object.assign(document.createElement("iframe"), {src: "/inner", onload}))).then(() => 1)"""


def _raise_dialog(driver: Driver) -> None:
    driver.eval(_CLEAR)
    driver.do("clickAt", locator="#ask")


def time_cases(
    rig: Rig, report: Report, drivers: dict[str, Driver], url: str, chosen: Iterable[tuple[str, Case]], **pace: float
) -> dict[str, dict[str, float]]:
    """Case to contender to ms, in a new tab of each. `pace` is for the cases that set none."""
    for driver in drivers.values():
        driver.do("new", url=url)
        driver.eval(_AWAIT_LOAD)
    times = {}
    for name, case in chosen:
        attempts = {who: case.attempt(driver) for who, driver in drivers.items() if driver.supports(case.op)}
        times[name] = race(f"/{name}", attempts, rig.pace(**pace | case.pace), report)
    for driver in drivers.values():
        driver.do("close")
    return times

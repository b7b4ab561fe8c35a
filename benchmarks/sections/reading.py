"""Whole pages as text (`limit=0`), curl beside agent-browser's `read`, which drops links and tables. A first
read is of a document just loaded. For 40 pages of the Python manual, agent-browser opens and reads each in
one `batch`."""

import json

from benchmarks.pages import STDTYPES, docs_paths, last_heading, untuned_pages
from benchmarks.report import Goal, Report, cell, ratio
from benchmarks.rig import Rig
from benchmarks.timing import PEER, Attempt, race, require
from tests.support.apps import PYTHON_DOCS

# The longest word of the last long paragraph: a reader that has it got to the end.
_LATE_WORD = """[...document.querySelectorAll("p")].findLast(p => p.innerText.length > 200)
    ?.innerText.match(/[a-z]+/gi).sort((a, b) => b.length - a.length)[0] ?? "zipfile" """


def run(rig: Rig, report: Report) -> None:
    rows = []
    for name, url in {"stdtypes.html": rig.docs.url(STDTYPES), **untuned_pages(rig)}.items():
        rows.append([name, *_read(rig, report, name, url, first=False)])
    rows.insert(0, ["stdtypes.html, first read", *_read(rig, report, "first read", rig.docs.url(STDTYPES), first=True)])
    report.table(["Page", "curl, ms", f"{PEER}, ms", "Ratio", "Our characters", "Its characters"], rows)
    for name, ours, peers, *_ in rows[:2]:
        report.target(f"`/read` of {name}", ours, "ms", Goal(times=2), PEER, peers)
    ours, peers = (sum(row[column] for row in rows[2:]) for column in (1, 2))
    report.target("`/read`, summed over the untuned pages", ours, "ms", Goal(times=2), PEER, peers)
    _forty_pages(rig, report)
    _ten_times(rig, report)


def _read(rig: Rig, report: Report, name: str, url: str, first: bool) -> list[float | None]:
    tab, lengths = rig.curl.open(url, wait="complete"), {}
    rig.peer("open", url)
    word = tab.eval(_LATE_WORD)

    def check(who: str, text: str) -> None:
        lengths[who] = len(text)
        require(word in text and len(text) > 5000, f"no {word} in {len(text)} characters")

    attempts = {
        "curl": Attempt(
            lambda: tab.ok("/read", limit=0),
            lambda text: check("curl", text),
            lambda: first and tab.ok("/navigate", url),
        ),
        PEER: Attempt(
            lambda: rig.peer("read"), lambda text: check(PEER, text), lambda: first and rig.peer("open", url)
        ),
    }
    pace = rig.pace(rest=0.3) if first else rig.pace(seconds=2 if STDTYPES in url else 0.3)
    took = race(f"/read of {name}", attempts, pace, report)
    tab.ok("/close")
    return [took["curl"], took[PEER], ratio(took["curl"], took[PEER]), lengths.get("curl"), lengths.get(PEER)]


def _forty_pages(rig: Rig, report: Report) -> None:
    words = {rig.docs.url(path): last_heading(path) for path in docs_paths(40)}

    def check_ours(reply: str) -> None:
        texts = {line["url"]: line.get("markdown", "") for line in map(json.loads, reply.strip().split("\n"))}
        require(not (wrong := [url for url in words if words[url] not in texts.get(url, "")]), wrong)

    def check_peers(reply: str) -> None:
        """`open` prints the address, so a page's text lies between that and the next."""
        starts = [*(reply.find(f"  {url}\n") for url in words), len(reply)]
        texts = dict(zip(words, map(reply.__getitem__, map(slice, starts, starts[1:])), strict=True))
        require(not (wrong := [url for url in words if words[url] not in texts[url]]), wrong)

    commands = [command for url in words for command in (["open", url], ["read"])]
    attempts = {
        "curl": Attempt(lambda: rig.curl.ok("/fetch", "\n".join(words), limit=0), check_ours),
        PEER: Attempt(lambda: rig.peer.batch(commands), check_peers),
    }
    for _ in range(4):
        rig.raw.do("new", url=next(iter(words)))
    attempts["raw CDP"] = Attempt(
        lambda: rig.raw.load_all(list(words)),
        lambda loaded: require(loaded == len(words), loaded),
        lambda: rig.raw.eval("0"),  # empties its inbox of earlier load events
    )
    took = race("40 pages", attempts, rig.pace(least=2, most=2, rest=0.3), report)
    report.say(f"The floor: raw CDP only loading those 40 pages, in 4 tabs, takes {cell(took['raw CDP'])} ms.")
    report.target("40 pages through `/fetch`", took["curl"], "ms", Goal(times=0.5), PEER, took[PEER])


def _ten_times(rig: Rig, report: Report) -> None:
    html = (PYTHON_DOCS / STDTYPES[1:]).read_text()
    start, end = html.index('<section id="built-in-types">'), html.rindex("</section>") + len("</section>")

    def attempt(times: int) -> Attempt:
        url = rig.docs.page(html[:start] + html[start:end] * times + html[end:], path=f"/library/times{times}")
        tab = rig.curl.open(url, wait="complete")
        return Attempt(
            lambda: tab.ok("/read", limit=0),
            lambda text: require(text.count("\n# Built-in Types") == times, f"{len(text)} characters"),
        )

    took = race("/read", {"once": attempt(1), "ten times": attempt(10)}, rig.pace(least=3), report)
    linear = Goal(times=12, worded=True)
    report.target("`/read` of ten times stdtypes.html", took["ten times"], "ms", linear, "once", took["once"])

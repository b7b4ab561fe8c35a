"""Snapshots: characters, and ms for the full view through curl. "Uncut" is `limit=0`, like for like with
agent-browser, which cuts nothing; "default" is what an agent gets, at most 20,000 characters. Nothing was
tuned on the pages marked *."""

from benchmarks.pages import STDTYPES, untuned_pages
from benchmarks.report import Goal, Report
from benchmarks.rig import Rig
from benchmarks.timing import PEER, Attempt, race, require

_SIZES = ["Controls, uncut", "Controls, default", "Its `-i`", "Full, uncut", "Full, default", "Its full"]
_LAST_CONTROL = """[...document.querySelectorAll("a[href], button")].filter(each => each.checkVisibility())
    .map(each => each.innerText.trim()).findLast(text => /^\\w[\\w .-]{3,40}$/.test(text))"""
_NAMED = {"Editors": "Code", "Web components": "Place order"}


def run(rig: Rig, report: Report) -> None:
    admin, apps = rig.admin, rig.apps
    untuned = {f"{name} *": url for name, url in untuned_pages(rig).items()}
    pages = {
        "Django login": admin.url("login/"),
        "Django list": admin.url("shop/product/"),
        "Django form": admin.url("shop/product/1/change/"),
        "React form": apps.react,
        "Editors": apps.editors,
        "Web components": apps.checkout,
        "Python index": rig.docs.url("/index.html"),
        "Python json": rig.docs.url("/library/json.html"),
        "stdtypes.html": rig.docs.url(STDTYPES),
        **untuned,
    }
    rows = {name: _measure(rig, report, name, url) for name, url in pages.items()}
    sums = {
        group: [sum(column) for column in zip(*map(rows.get, names), strict=True)]
        for group, names in {"all pages": pages, "untuned pages": untuned}.items()
    }
    totals = {f"**Sum, {group}**": row for group, row in sums.items()}
    report.table(["Page", *_SIZES, "Our ms", "Its ms"], [[name, *row] for name, row in (rows | totals).items()])
    for group, row in sums.items():
        for ours, peers, bound in ((0, 2, 0.5), (1, 2, 0.5), (3, 5, 0.4), (4, 5, 0.4)):
            report.target(f"{_SIZES[ours]}, {group}", row[ours], "characters", Goal(times=bound), PEER, row[peers])
    *_, ours, peers = rows["stdtypes.html"]
    report.target("Uncut snapshot of stdtypes.html", ours, "ms", Goal(times=0.15), PEER, peers)


def _measure(rig: Rig, report: Report, name: str, url: str) -> list[float]:
    peer, tab = rig.peer, rig.curl.open(url, wait="complete")
    peer.restart()
    peer("open", url)
    control = _NAMED.get(name) or tab.eval(_LAST_CONTROL)

    def size(text: str) -> int:
        require(control.casefold() in text.casefold(), f"{name}: no {control!r} in {text[:200]}")
        return len(text)

    def sizes(view: str, *flags: str) -> list[int]:
        uncut, default = tab.ok("/snapshot", view=view, limit=0), tab.ok("/snapshot", view=view)
        require(default == uncut or (len(default) > 15_000 and "offset" in default[-300:]), default[-300:])
        return [size(uncut), len(default), size(peer("snapshot", *flags))]

    row = [*sizes("controls", "-i"), *sizes("full")]
    attempts = {
        "curl": Attempt(lambda: tab.ok("/snapshot", limit=0), size),
        PEER: Attempt(lambda: peer("snapshot"), size),
    }
    took = race(f"snapshot of {name}", attempts, rig.pace(seconds=0.2, least=5 if STDTYPES in url else 2), report)
    if name == "Django login":
        require(tab.eval(rig.admin.login_script) and peer.eval(rig.admin.login_script), "could not log in")
    tab.ok("/close")
    return [*row, took["curl"], took[PEER]]

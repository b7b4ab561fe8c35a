"""The pages that the sections share."""

import re
from pathlib import Path

from benchmarks.rig import Rig
from tests.support.apps import PYTHON_DOCS
from tests.support.site import Site

STDTYPES = "/library/stdtypes.html"
TITLE = "Workbench"

# No test or tuning uses these. Those that are not installed are left out.
_UNTUNED = {
    "Python tutorial": PYTHON_DOCS / "tutorial/controlflow.html",
    "Python argparse": PYTHON_DOCS / "library/argparse.html",
    "Python module index": PYTHON_DOCS / "py-modindex.html",
    "Node.js streams": "/usr/share/doc/nodejs/api/stream.html",
    "npm install": "/usr/lib/node_modules/npm/docs/output/commands/npm-install.html",
    "Valgrind manual": "/usr/share/doc/valgrind/html/mc-manual.html",
    "Underscore": "/usr/share/doc/libjs-underscore/index.html",
    "Expat reference": "/usr/share/doc/libexpat1-dev/expat.html/reference.html",
}

_CONTROLS = """
<div style="position: fixed; left: 0; top: 0; z-index: 9999; background: white">
<button id="go" style="width: 80px; height: 40px" onmousemove="seen.hover = true"
  onclick="seen.clicks++; seen.trusted = event.isTrusted; said.textContent = 'Click ' + performance.now()">Go</button>
<button id="ask" onclick="seen.answer = confirm('Sure?')">Ask</button>
<input id="field" aria-label="Field"> <input id="upload" type="file" aria-label="Upload">
<span id="grip" onmousedown="seen.held = true; return false">Grip</span>
<span id="bay" onmouseup="seen.dropped = seen.held">Bay</span> <span id="said">Nothing yet</span>
</div><script>var seen = {clicks: 0}</script>"""
_SMALL = (
    f"<!doctype html><title>{TITLE}</title><body style='height: 2000px'>"
    "<h1 style='margin-top: 3em'>A small page</h1><p>One paragraph, and <a href='/elsewhere'>a link</a>.</body>"
)


def untuned_pages(rig: Rig) -> dict[str, str]:
    urls = {}
    for name, path in ((name, Path(path)) for name, path in _UNTUNED.items()):
        if path.is_relative_to(PYTHON_DOCS):
            urls[name] = rig.docs.url(f"/{path.relative_to(PYTHON_DOCS)}")
        elif path.exists():
            urls[name] = rig.enter_context(Site(path.parent)).url(f"/{path.name}")
    return urls


def workbench(rig: Rig, docs_path: str | None = None) -> str:
    """A small page, or one of the Python manual, with controls that note in `seen` what is done to them."""
    html = (PYTHON_DOCS / docs_path[1:]).read_text() if docs_path else _SMALL
    html = re.sub("<title>.*?</title>", f"<title>{TITLE}</title>", html, count=1)
    html = html.replace("</body>", _CONTROLS + "</body>")
    return rig.docs.page(html, path=f"{docs_path or '/small'}.workbench")


def docs_paths(count: int, largest: int = 10**9) -> list[str]:
    """Spread evenly over the library reference, and repeated with a query if it has too few."""
    found = [path for path in sorted(PYTHON_DOCS.glob("library/*.html")) if path.stat().st_size <= largest]
    return [f"/library/{found[number * len(found) // count].name}?n={number}" for number in range(count)]


def last_heading(docs_path: str) -> str:
    """The longest word of that page's last heading: a reader that has it got to the end."""
    html = (PYTHON_DOCS / docs_path[1:].partition("?")[0]).read_text()
    heading = re.findall(r'<h\d>(.*?)<a class="headerlink"', html)[-1]
    return max(re.findall("[A-Za-z]+", re.sub(r"<.*?>|&\w+;", " ", heading)), key=len)

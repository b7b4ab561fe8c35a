"""The bundle, and Python's facade of it."""

import inspect
import json
import re
import subprocess
from pathlib import Path

import pytest
from pydantic.alias_generators import to_camel

from cdp_proxy.browser.page.bundle import CHUNKS_BY_FUNCTION, function_declaration
from cdp_proxy.browser.page.frames import Element
from cdp_proxy.browser.page.scripts import PageScripts

ROOT = Path(__file__).parents[3]
DECLARED = {to_camel(name): each for name, each in vars(PageScripts).items() if not name.startswith("_")}


@pytest.mark.pure
def test_the_facade_names_every_export_and_nothing_else():
    assert DECLARED.keys() == CHUNKS_BY_FUNCTION.keys()


def test_each_function_loads_from_its_own_chunks_and_takes_what_the_facade_passes(open_page):
    tab = open_page("<p>")
    for name, declared in DECLARED.items():
        install = function_declaration(CHUNKS_BY_FUNCTION[name]).replace("this.watchForChange();", "return this;")
        source = tab.eval(f"String(({install}).call({{}}).{name})")
        taken = re.findall(r"[^,]+", re.match(r"(?:[^(=]*\()?(.*?)(?:\)|=>)", source)[1])
        _, where, *passed = inspect.signature(declared).parameters.values()
        assert len(taken) == len(passed) + (where.annotation is Element), name


def bundle(folder, *flags):
    return subprocess.run(["node", ROOT / "scripts" / "bundle.js", *flags, folder], capture_output=True, text=True)


def test_text_that_looks_like_a_comment_survives_and_a_stale_bundle_is_noticed(tmp_path):
    text = "list:\n* one\n  // two\n/** three\n*/\nexport const four"
    for name in ("subject", "standalone"):
        (tmp_path / name).mkdir()
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "subject" / "index.js").write_text(f"export const text = () => `{text}`;")
    (tmp_path / "standalone" / "alone.js").write_text(f"export default function () {{ return `{text}`; }}")
    assert bundle(tmp_path).returncode == bundle(tmp_path, "--check").returncode == 0

    built = json.loads((tmp_path / "bundle.json").read_text())
    script = f"{''.join(built['chunks'].values())}; JSON.stringify([this.text(), {built['standalone']['alone']}()])"
    assert json.loads(subprocess.check_output(["node", "-p", script])) == [text, text]

    (tmp_path / "subject" / "index.js").write_text("export const text = () => 'changed';")
    stale = bundle(tmp_path, "--check")
    assert stale.returncode == 1 and "npm run bundle" in stale.stderr

"""find-url on the files of a Chromium that wrote them and is still running."""

import hashlib
import shutil
from datetime import date, timedelta

import pytest

from tests.support.chromium import Chromium, Person
from tests.support.commands import Terminal, data_dir
from tests.support.waiting import TIMEOUT, eventually

BOOKMARK = """(async () => {
  const folder = await chrome.bookmarks.create({parentId: "1", title: "Finance"});
  await chrome.bookmarks.create({parentId: folder.id, title: "报销 form", url: "https://intranet.test/new"});
})()"""


@pytest.fixture(scope="module")
def running(screen, site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("find-url")
    with (
        Chromium(folder / "浏览器 data", screen) as browser,
        Person(browser) as person,
        Terminal(folder / "home") as terminal,
    ):
        terminal.choose(browser.data_dir)
        manager = person.open("chrome://bookmarks/")
        eventually(lambda: person.evaluate(manager, "!!globalThis.chrome?.bookmarks"))
        person.evaluate(manager, BOOKMARK)
        often = site.page("<title>Überblick | 100% wiki</title>", path="/wiki/%E5%91%A8%E6%8A%A5")
        last = site.page("<title>Sprint wiki</title>", path="/sprint")
        for url in (often, often, often, last):
            tab = person.open(url)
            eventually(lambda tab=tab: "wiki" in person.evaluate(tab, "document.title"))
        profile = browser.data_dir / "Default"  # history is written some ten seconds after a visit
        eventually(lambda: any(b"Sprint wiki" in each.read_bytes() for each in profile.glob("History*")), 3 * TIMEOUT)
        eventually(lambda: "Sprint wiki" in terminal.run("find-url").out, 3 * TIMEOUT)
        eventually(lambda: "报销" in terminal.run("find-url").out)
        yield terminal, browser


@pytest.fixture
def titles(running):
    def search(*words):
        lines = running[0].ok("find-url", *words).out.splitlines()
        return [line.split(" | ")[0].strip() for line in lines if line.startswith(" ")]

    return search


def test_every_word_must_match_in_any_case_or_script(titles):
    assert titles("wiki", "SPRINT") == titles("sprint wiki") == ["Sprint wiki"]
    assert titles("überblick") == titles("周报") == titles("100%") == ["Überblick - 100% wiki"]
    assert titles("报销") == titles("finance") == ["报销 form"]
    assert titles("wiki", "absent") == titles("' OR 1=1 --") == titles("w_ki") == []


def test_order_kind_and_limit(running, titles):
    assert titles("wiki") == ["Sprint wiki", "Überblick - 100% wiki"]
    assert titles("wiki", "--sort", "visits") == ["Überblick - 100% wiki", "Sprint wiki"]
    assert titles("--only", "bookmarks") == ["报销 form"]
    assert titles("报销", "--only", "history") == []
    cut = running[0].ok("find-url", "wiki", "--sort", "visits", "--limit", "1").out
    assert "history: 1 of 2" in cut and "visits=3" in cut


def test_since(running, titles):
    today = date.today()
    assert len(titles("--since", "1h")) == len(titles("--since", today - timedelta(1))) == 3
    assert titles("--since", f"{today + timedelta(2):%Y/%m/%d}") == []
    for unclear in ("01/02/2024", "3M", "2024-13-01"):
        result = running[0].run("find-url", "--since", unclear)
        assert result.code == 2 and "YYYY-MM-DD" in result.err


def test_all_profiles_are_read_none_is_changed_and_a_broken_one_is_named(running, tmp_path):
    terminal, browser = running
    copy = data_dir(tmp_path / "copy")
    for name in ("Default", "Profile 1", "Profile 2"):
        (copy / name).mkdir()
        for file in (browser.data_dir / "Default").glob("History*"):
            shutil.copy(file, copy / name)
    for file in (copy / "Profile 2").iterdir():
        file.write_text("not a database" * 100)

    def contents():
        return {file: hashlib.sha256(file.read_bytes()).digest() for file in copy.glob("*/*")}

    before = contents()
    result = terminal.run("find-url", "sprint", "--browser", copy)
    assert "profile=Default" in result.out and "profile=Profile 1" in result.out
    assert result.code == 1 and "Profile 2" in result.err
    assert contents() == before


def test_a_narrow_output_encoding_gives_escapes(running):
    assert r"\u62a5\u9500 form" in running[0].ok("find-url", "报销", PYTHONIOENCODING="cp1252").out


def test_with_no_browser_chosen_it_says_so(terminal):
    result = terminal.run("find-url", "wiki")
    assert result.code == 1 and "No browser is chosen" in result.err

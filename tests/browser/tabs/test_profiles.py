"""Agents stay in one profile, and away from incognito."""

import json
import subprocess

import pytest

from discovery.profiles import ProfilePin
from tests.support.cable import Cable
from tests.support.chromium import QUIET, Chromium, Person, Screen
from tests.support.daemon import Daemon
from tests.support.waiting import TIMEOUT, eventually


@pytest.fixture(scope="module")
def windows(tmp_path_factory, site):
    """A browser with a window of each of two profiles, which are told apart by a cookie, and an incognito one."""
    with Screen() as screen, Chromium(tmp_path_factory.mktemp("two"), screen) as browser, Person(browser) as person:
        tabs = {}

        def in_front(who):
            return screen.xdotool("getactivewindow", "getwindowname").startswith(who)

        for who, flag in (
            ("work", "--profile-directory=Default"),
            ("home", "--profile-directory=Second"),
            ("secret", "--incognito"),
        ):
            url = site.page(f"<title>{who}</title>", headers={"Set-Cookie": f"who={who}"})
            command = [*browser.command[:2], *(each for each in browser.command if each == "--no-sandbox"), flag, url]
            subprocess.run(command, env=screen.env, timeout=TIMEOUT, **QUIET)
            eventually(lambda who=who: in_front(who))
            (tabs[who],) = (key for key, tab in person.tabs().items() if tab["url"] == url)

        def focus(who):
            person.send("Target.activateTarget", targetId=tabs[who])
            wanted = person.tabs()[tabs[who]]["browserContextId"]
            eventually(lambda: in_front(who))
            eventually(
                lambda: who == "secret" or person.send("Target.getBrowserContexts")["defaultBrowserContextId"] == wanted
            )

        yield browser, tabs, focus


def test_agents_keep_to_the_profile_of_the_first_connection(windows, site, tmp_path):
    browser, tabs, focus = windows
    focus("work")
    with Daemon(tmp_path, browser) as daemon:
        earlier = daemon.open(site.page("<p>"))
        assert daemon.ok("/health")["profile"]["folder"] == "Default"
        focus("home")
        assert "click in a window" in daemon.fails("wrong_profile", "/new", site.page("<p>"))["next"]
        daemon.fails("wrong_profile", "/fetch", site.page("<p>"))
        assert earlier.eval("document.cookie") == "who=work"
        focus("work")
        assert daemon.open(site.page("<p>")).eval("document.cookie") == "who=work"
        listed = {each["targetId"] for each in daemon.ok("/targets")}
        assert listed & set(tabs.values()) == {tabs["work"]}


def test_a_reconnect_while_the_person_is_in_another_profile_loses_no_tab(windows, site, tmp_path):
    browser, tabs, focus = windows
    focus("work")
    with Cable(browser.port) as cable, Daemon(tmp_path, browser, WEB_ACCESS_CDP_PORT=cable.port) as daemon:
        tab = daemon.open(site.page("<p>"))
        focus("home")
        cable.cut()
        eventually(lambda: not daemon.ok("/health")["connected"])
        listed = {each["targetId"] for each in daemon.ok("/targets")}
        assert {tab.id, tabs["work"]} <= listed and tabs["home"] not in listed
        daemon.fails("wrong_profile", "/new", "")
        assert tab.ok("/close") == {"success": True}


def test_incognito_is_neither_listed_nor_touched_nor_used(windows, site, tmp_path):
    browser, tabs, focus = windows
    focus("home")
    focus("secret")
    with Daemon(tmp_path, browser) as daemon:
        assert "secret" not in json.dumps(daemon.ok("/targets"))
        for path in ("/info", "/close"):
            daemon.fails("target_not_found", path, target=tabs["secret"])
        assert daemon.open(site.page("<p>")).eval("document.cookie") == "who=home"


def test_the_setting_names_the_profile_and_check_deps_says_so(windows, site, terminal):
    browser, _, focus = windows
    focus("work")
    terminal.config.write_text(f"WEB_ACCESS_BROWSER={browser.data_dir}\nWEB_ACCESS_PROFILE=second\n")
    refused = terminal.run("check-deps")
    assert refused.code == 1 and '"second"' in refused.out
    focus("home")
    assert terminal.api.open(site.page("<p>")).eval("document.cookie") == "who=home"
    profile = terminal.health()["profile"]
    assert profile["folder"] == "Second" and f'profile "{profile["name"]}"' in terminal.ok("check-deps").out


@pytest.mark.pure
@pytest.mark.parametrize("wanted", ["", "Profile 1", "profile 1", "工作 WORK"])
def test_a_profile_is_named_by_folder_or_display_name(tmp_path, wanted):
    names = {"Profile 1": {"name": "工作 Work"}, "Default": {"name": "Home"}}
    (tmp_path / "Local State").write_text(json.dumps({"profile": {"info_cache": names}}))
    pin = ProfilePin(wanted)
    assert not wanted or not (pin.accepts(str(tmp_path / "Default")) or pin.accepts(""))
    assert pin.accepts(str(tmp_path / "Profile 1")) and (pin.folder, pin.name) == ("Profile 1", "工作 Work")
    assert not pin.accepts(str(tmp_path / "Default")) and pin.accepts(r"C:\Users\a\User Data\Profile 1")

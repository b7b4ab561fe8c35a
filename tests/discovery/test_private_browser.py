"""The browser of --launch."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.chromium import Screen
from tests.support.commands import has_ended
from tests.support.daemon import Client, free_port
from tests.support.waiting import eventually


def browser_process(terminal):
    (browser,) = psutil.Process(terminal.health()["pid"]).children()
    return browser


def log_in(api, site):
    api.open(site.page("Welcome", headers={"Set-Cookie": "login=yes; Max-Age=3600"}))


def cookies(api, site):
    return api.open(site.page("Again")).eval("document.cookie")


@pytest.mark.parametrize("ending", ["stop", "terminate", "kill"])
def test_it_ends_with_the_daemon_and_keeps_its_logins(terminal, site, ending):
    assert "headless" in terminal.ok("check-deps", "--launch").out
    log_in(terminal.api, site)
    browser = browser_process(terminal)
    processes = [browser.parent(), browser, *browser.children(recursive=True)]
    if ending == "stop":
        terminal.ok("stop", "--force")
    else:
        getattr(browser.parent(), ending)()
    eventually(lambda: all(map(has_ended, processes)))
    terminal.ok("check-deps", "--launch")
    assert cookies(terminal.api, site) == "login=yes"


def test_it_has_a_window_when_there_is_a_screen_and_survives_a_restart(terminal, site):
    with Screen() as screen:
        terminal.env["DISPLAY"] = screen.display
        terminal.ok("check-deps", "--launch")
        eventually(lambda: screen.xdotool("search", "--onlyvisible", "--class", "chromium"))
        log_in(terminal.api, site)
        health = terminal.ok("restart", "--force").verdict["health"]
        assert (health["browser"]["source"], health["headless"]) == ("launched", False)
        assert cookies(terminal.api, site) == "login=yes"
        terminal.ok("stop", "--force")


def test_it_listens_on_no_port_and_its_pipe_carries_large_and_concurrent_calls(terminal, site):
    terminal.ok("check-deps", "--launch", WEB_ACCESS_PROFILE="Meant for another browser")
    tab, browser = terminal.api.open(site.page("<p>")), browser_process(terminal)
    texts = [letter * size for letter in "a中" for size in (1, 70_000, 3_000_000)]
    with ThreadPoolExecutor(len(texts)) as pool:
        assert list(pool.map(lambda text: tab.eval(f"'{text}\\0'"), texts)) == [f"{text}\0" for text in texts]
    sockets = [each for process in (browser, *browser.children(recursive=True)) for each in open_sockets(process)]
    assert [each for each in sockets if each.status == psutil.CONN_LISTEN] == []
    assert terminal.health()["chromePort"] is None


def open_sockets(process):
    try:
        return process.net_connections("tcp")
    except psutil.NoSuchProcess:
        return []


def test_it_is_started_again_after_a_crash(terminal):
    terminal.ok("check-deps", "--launch")
    browser_process(terminal).kill()
    eventually(lambda: not terminal.health()["connected"])
    assert terminal.api.open().eval("6 * 7") == 42


def test_a_second_daemon_gets_a_profile_of_its_own(terminal, site):
    terminal.ok("check-deps", "--launch")
    log_in(terminal.api, site)
    second = Client(free_port())
    assert "profile-2" in terminal.ok("check-deps", "--launch", CDP_PROXY_PORT=second.port).out
    assert (cookies(terminal.api, site), cookies(second, site)) == ("login=yes", "")


def test_a_browser_that_fails_to_start_is_quoted(terminal):
    terminal.put_on_path("chromium", "echo 'libnss3.so is missing' >&2; exit 127")
    result = terminal.run("check-deps", "--launch")
    assert result.code == 1 and "libnss3.so is missing" in result.out


def test_with_no_browser_installed_it_says_what_to_install(terminal, tmp_path):
    result = terminal.run("check-deps", "--launch", PATH=tmp_path)
    assert result.code == 1 and "install chromium" in result.out

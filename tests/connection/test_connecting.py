"""What goes wrong between a daemon and a person's browser."""

import asyncio
import contextlib
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from tests.support.chromium import Chromium, Person, Screen
from tests.support.commands import data_dir, finish
from tests.support.daemon import free_port
from tests.support.waiting import eventually

PROMPT_SETTLES = 1.5  # seconds; Chromium ignores input to a new prompt, and nothing says when that ends
ALLOW, CANCEL = ("Tab", "Return"), ("Escape",)
DEBUG_PAGES_BUTTON = 'document.querySelector("chrome-urls-app")?.shadowRoot?.querySelector("cr-button")'
DISCARD = """(async () => {
  const tabs = (await import("chrome://discards/discards.js")).getOrCreateDetailsProvider();
  const {infos} = await tabs.getTabDiscardsInfo();
  await tabs.discardById(infos.find((tab) => tab.title === "Idle").id, 1);
})()"""


@pytest.fixture
def everyday(terminal, tmp_path):
    """A chosen browser in chrome://inspect mode, alone on its screen so that keys reach its prompt."""
    with Screen() as screen, Chromium(tmp_path / "everyday", screen, toggle=True) as browser:
        eventually(lambda: "Chromium" in screen.xdotool("getactivewindow", "getwindowname"))
        terminal.choose(browser.data_dir)
        yield browser


def await_prompt(terminal):
    eventually(lambda: (terminal.health() or {}).get("connectionState") == "connecting")


def answer(terminal, browser, keys):
    await_prompt(terminal)
    time.sleep(PROMPT_SETTLES)
    browser.screen.xdotool("key", *keys)


def open_discarded_tab(person, site):
    tab = person.open(site.page("<title>Idle</title>", host="idle.test"), background=True)
    urls = person.open("chrome://chrome-urls/")
    eventually(lambda: person.evaluate(urls, f"!!{DEBUG_PAGES_BUTTON}"))
    person.evaluate(urls, f"{DEBUG_PAGES_BUTTON}.click()")
    eventually(lambda: "Disable" in person.evaluate(urls, f"{DEBUG_PAGES_BUTTON}.textContent"))
    discards = person.open("chrome://discards/")
    eventually(lambda: person.tabs()[discards]["title"] == "Discards")
    person.evaluate(discards, DISCARD)
    eventually(lambda: tab not in person.tabs())  # a discarded tab gets a new id


def test_everyone_shares_one_prompt_however_long_approval_takes(terminal, everyday):
    impatient = terminal.run("check-deps", "--timeout", 300)
    assert impatient.code == 1 and "Allow" in impatient.out
    pid = terminal.health()["pid"]
    checks = [terminal.start("check-deps") for _ in range(3)]
    with ThreadPoolExecutor(8) as pool:
        calls = [pool.submit(terminal.api.ok, "/targets", timeout=60_000) for _ in range(8)]
        eventually(lambda: terminal.health()["activeRequests"] == 11)
        terminal.api.fails("waiting_authorization", "/targets", timeout=100)
        answer(terminal, everyday, ALLOW)
        assert [[tab["url"] for tab in call.result()] for call in calls] == [["about:blank"]] * 8
    assert [finish(check).code for check in checks] == [0, 0, 0]
    health = terminal.health()
    assert (health["pid"], health["connectionAttempts"], health["browser"]["verified"]) == (pid, 1, True)


def test_a_cancelled_prompt_is_raised_again_only_by_the_next_request(terminal, everyday):
    check = terminal.start("check-deps")
    await_prompt(terminal)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(terminal.api.fails, "authorization_denied", "/targets")
        answer(terminal, everyday, CANCEL)
        call.result()
    assert finish(check).code == 1
    time.sleep(PROMPT_SETTLES)
    health = terminal.health()
    assert (health["connectionState"], health["connectionAttempts"]) == ("disconnected", 1)
    check = terminal.start("check-deps")
    answer(terminal, everyday, ALLOW)
    assert finish(check).code == 0


def test_a_pending_prompt_keeps_the_daemon_busy_until_forced(terminal, everyday):
    result = terminal.run("restart", "--timeout", 300)
    assert (result.code, result.verdict["status"]) == (3, "waitingAuthorization")
    assert terminal.run("stop").verdict["status"] == "busy"
    assert terminal.ok("stop", "--force").verdict["status"] == "stopped"


def test_an_explicit_port_reaches_a_browser_whose_port_file_is_of_no_use(terminal, everyday):
    (everyday.data_dir / "DevToolsActivePort").unlink()
    terminal.config.write_text(f"WEB_ACCESS_BROWSER={everyday.data_dir}\nWEB_ACCESS_CDP_PORT={everyday.port}")
    check = terminal.start("check-deps")
    answer(terminal, everyday, ALLOW)
    assert finish(check).code == 0 and terminal.health()["chromePort"] == everyday.port


def test_a_leftover_port_file_never_leads_into_another_profile(terminal, everyday, tmp_path):
    terminal.choose(data_dir(tmp_path / "closed", f"{everyday.port}\n/devtools/browser/long-gone"))
    check = terminal.start("check-deps")
    answer(terminal, everyday, ALLOW)
    result = finish(check)
    assert result.code == 1 and str(everyday.data_dir / "Default") in result.out
    assert not terminal.health()["connected"]


def test_five_checks_at_once_start_one_daemon(terminal, chromium):
    terminal.choose(chromium.data_dir)
    checks = [terminal.start("check-deps") for _ in range(5)]
    assert [finish(check).code for check in checks] == [0] * 5
    assert [daemon.pid for daemon in terminal.daemons()] == [terminal.health()["pid"]]


def test_a_killed_browser_fails_the_call_and_the_next_one_reconnects(terminal, tmp_path):
    with ThreadPoolExecutor() as pool, Chromium(tmp_path / "browser") as browser:
        terminal.ok("check-deps", "--browser", browser.data_dir)
        tab = terminal.api.open()
        endless = "window.begun = true; new Promise(() => {})"
        call = pool.submit(tab.fails, "browser_unavailable", "/eval", endless, timeout=120_000)
        eventually(lambda: tab.eval("window.begun"))
        browser.kill()
        call.result()
        assert "offline" in terminal.api.fails("browser_unavailable", "/targets")["error"]
        browser.start()
        assert terminal.api.open().eval("6 * 7") == 42


def test_a_port_file_that_names_a_web_server_is_an_error_until_rewritten(terminal, site, tmp_path):
    with Chromium(tmp_path / "browser") as browser:
        port_file = browser.data_dir / "DevToolsActivePort"
        true_content = port_file.read_bytes()
        port_file.write_text(f"{site.port}\n/devtools/browser/x")
        result = terminal.run("check-deps", "--browser", browser.data_dir)
        assert result.code == 1 and str(site.port) in result.out
        port_file.write_bytes(true_content.replace(b"\n", b"\r\n") + b"\r\n")
        terminal.ok("check-deps")


async def test_a_browser_on_ipv6_only(terminal, tmp_path):
    async def copy(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(data)

    async def forward(reader, writer):  # Chromium cannot be told to listen on ::1 and write a port file
        browser_reader, browser_writer = await asyncio.open_connection("127.0.0.1", browser.port)
        await asyncio.gather(copy(reader, browser_writer), copy(browser_reader, writer))

    port = free_port()
    try:
        server = await asyncio.start_server(forward, "::1", port)
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    with contextlib.closing(server), Chromium(tmp_path / "browser") as browser:
        data_dir(browser.data_dir, f"{port}\n{urlsplit(browser.ws_url).path}")
        await asyncio.to_thread(terminal.ok, "check-deps", "--browser", browser.data_dir)
        assert terminal.health()["chromePort"] == port
        await asyncio.to_thread(terminal.ok, "stop")


def test_dead_proxies_odd_paths_and_a_narrow_encoding_stop_no_command(terminal, tmp_path):
    dead = f"http://127.0.0.1:{free_port()}"
    proxies = dict.fromkeys(("http_proxy", "HTTP_PROXY", "https_proxy", "ws_proxy", "ALL_PROXY"), dead)
    terminal.env |= {**proxies, "no_proxy": "", "NO_PROXY": "", "PYTHONIOENCODING": "cp1252"}
    with Chromium(tmp_path / "我的 browser #1") as browser:
        terminal.ok("browsers", "--use", browser.data_dir)
        for command in ("browsers", "check-deps", "serve", "doctor", "find-url", "restart"):
            terminal.ok(command)
        found = terminal.ok("status").verdict["health"]["browser"]
        assert (found["id"], found["verified"]) == (str(browser.data_dir), True)
        terminal.ok("stop")


@pytest.mark.long
def test_a_hundred_tabs_one_discarded_and_one_looping_hold_nothing_up(terminal, site, tmp_path):
    with Chromium(tmp_path / "browser", flags=["--process-per-site"]) as browser, Person(browser) as person:
        open_discarded_tab(person, site)
        looping = person.open(site.page("<title>Loop</title>", host="loop.test"), background=True)
        ordinary = site.page("<title>One of many</title>", host="many.test")
        for _ in range(98):
            person.send("Target.createTarget", url=ordinary, background=True)
        person.post("Runtime.evaluate", person.attach(looping), expression="for (;;);")
        terminal.ok("check-deps", "--browser", browser.data_dir)
        assert len(terminal.api.ok("/targets")) >= 100
        assert terminal.api.open(site.page("<title>New</title>")).eval("document.title") == "New"
        assert terminal.health()["sessions"] == 1
        (idle,) = (each["targetId"] for each in terminal.api.ok("/targets") if "idle.test" in each["url"])
        terminal.api.ok("/reload", target=idle)
        assert terminal.api.ok("/info", target=idle)["title"] == "Idle"


def test_first_scripts_sent_to_a_new_tab_at_once_each_run_once(api):
    tab = api.open()
    with ThreadPoolExecutor(8) as pool:
        counts = pool.map(tab.eval, ["window.runs = (window.runs ?? 0) + 1"] * 8)
    assert sorted(counts) == [1, 2, 3, 4, 5, 6, 7, 8]

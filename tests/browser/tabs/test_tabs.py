"""Managed tabs, dialogs, crashes, and leaving the person's things alone."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.daemon import Daemon, Tab
from tests.support.waiting import eventually

UNSAVED = "<button>x</button><script>addEventListener('beforeunload', e => e.preventDefault())</script>"


def test_targets_and_owners(api, site, persons_tab):
    mine, other = api.open(site.page("<title>A</title>"), agent="ann"), api.open(agent="bot")
    listed = {each["targetId"]: each for each in api.ok("/targets")}
    assert (listed[mine.id]["managed"], listed[mine.id]["agent"], listed[mine.id]["type"]) == (True, "ann", "page")
    assert listed[persons_tab[1]]["managed"] is False
    assert [each["targetId"] for each in api.ok("/targets", agent="ann")] == [mine.id]
    mine.fails("tab_owned", "/eval", "1", agent="bot")
    mine.fails("tab_owned", "/close", agent="bot")
    assert api.ok("/close", agent="ann")["success"] is True
    mine.fails("target_not_found", "/info")
    assert other.eval("1") == 1


def test_the_persons_tabs_are_not_attached_to_unasked(api, person, persons_tab, open_page):
    open_page("<button>x</button>").ok("/clickAt", "button")
    api.ok("/targets")
    assert person.tabs()[persons_tab[1]]["attached"] is False


def test_alert_during_load(api, site):
    reply = api.ok("/new", site.page("<script>alert('Hello')</script><p>after"))
    tab = Tab(api, reply["targetId"])
    assert reply["dialog"] == {"type": "alert", "message": "Hello"}
    for path, body in [("/eval", "1"), ("/info", None), ("/screenshot", None), ("/navigate", "about:blank")]:
        assert tab.fails("dialog_open", path, body)["dialog"]["message"] == "Hello"
    tab.ok("/dialog", "", accept=1)
    tab.ok("/wait", {"text": "after"})
    tab.fails("bad_request", "/dialog", "", accept=1)


@pytest.mark.parametrize("path", ["/click", "/clickAt"])
def test_confirm_on_a_click(open_page, path):
    tab = open_page("""<button onclick="window.answer = confirm('Sure?')">Delete</button>""")
    for accept in (False, True):
        reply = tab.ok(path, "button")
        assert reply["clicked"] and reply["dialog"] == {"type": "confirm", "message": "Sure?"}
        tab.ok("/dialog", "", accept=int(accept))
        assert tab.eval("answer") is accept


def test_prompt_takes_text_or_its_default(open_page):
    tab = open_page("<p>")
    for text, expected in [("名字", "名字"), ("", "given")]:
        assert tab.ok("/eval", "window.answer = prompt('Name?', 'given')")["dialog"]["type"] == "prompt"
        tab.ok("/dialog", text, accept=1)
        assert tab.eval("answer") == expected


def test_a_print_dialog_is_called_off_and_reported(api, open_page, site):
    tab = open_page("<button onclick='print()'>Print</button>")
    assert "/pdf" in tab.ok("/clickAt", "button", timeout=10_000)["print"]
    assert tab.ok("/pdf").startswith(b"%PDF")
    assert "Receipt" in api.ok("/fetch", site.page("<h1>Receipt</h1><script>onload = () => print()</script>"))


def test_tab_with_a_dialog_can_be_closed(open_page):
    tab = open_page("<script>alert(1)</script>")
    assert tab.ok("/close") == {"success": True}


@pytest.mark.parametrize("framed", [False, True])
def test_an_agents_tab_just_leaves(open_page, site, framed):
    tab = open_page(f"<iframe src={site.page(UNSAVED, host='b.test')}></iframe>" if framed else UNSAVED)
    tab.ok("/clickAt", "button")
    url = site.page("next")
    reply = tab.ok("/navigate", url)
    assert reply["url"] == url and "dialog" not in reply


def test_the_persons_tab_reports_beforeunload(api, site, person, persons_tab):
    url = site.page(UNSAVED)
    tab = Tab(api, person.open(url, background=True))
    tab.ok("/clickAt", "button")
    reply = tab.ok("/navigate", site.page("next"))
    assert (reply["dialog"]["type"], reply["url"], reply["navigated"]) == ("beforeunload", url, False)
    tab.ok("/dialog", "", accept=0)
    assert tab.eval("location.href") == url
    reply = tab.ok("/close")
    assert (reply["success"], reply["dialog"]["type"]) == (False, "beforeunload")
    tab.ok("/dialog", "", accept=1)
    eventually(lambda: tab.id not in person.tabs())
    person.send("Target.activateTarget", targetId=persons_tab[1])


def test_a_tab_the_person_has_had_in_front_keeps_beforeunload(api, site, open_page, person, persons_tab):
    tab = open_page(UNSAVED)
    tab.ok("/clickAt", "button")
    tab.ok("/activate")
    assert person.front_urls() == [tab.ok("/info")["url"]]
    assert tab.ok("/navigate", site.page(UNSAVED))["dialog"]["type"] == "beforeunload"
    tab.ok("/dialog", "", accept=1)
    person.close_tab(tab.id)
    person.send("Target.activateTarget", targetId=persons_tab[1])


@pytest.mark.parametrize("revive", ["/reload", "/navigate"])
def test_crash_fails_callers_until_revived(api, site, open_page, person, revive):
    tab = open_page("<button onclick='window.hit = 1'>x</button>", host="crash.test")
    url = tab.ok("/info")["url"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(tab.request, "/eval", "new Promise(() => {})")
        eventually(lambda: api.ok("/health")["activeRequests"])
        person.post("Page.crash", person.attach(tab.id))
        assert waiting.result().json["code"] == "tab_crashed"
    assert "/reload" in tab.fails("tab_crashed", "/info")["next"]
    assert tab.ok(revive, url if revive == "/navigate" else None)["url"] == url
    tab.ok("/clickAt", "button")
    assert tab.eval("hit") == 1


@pytest.mark.parametrize(("path", "body"), [("/eval", "new Promise(() => {})"), ("/wait", {"text": "never"})])
def test_tab_closed_under_a_call(api, open_page, person, path, body):
    tab = open_page("<p>")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(tab.request, path, body)
        eventually(lambda: api.ok("/health")["activeRequests"])
        person.close_tab(tab.id)
        assert waiting.result().json["code"] == "tab_closed"


def test_a_caller_who_hangs_up_leaves_nothing_behind(api, open_page):
    tab = open_page("<p>")
    with socket.create_connection(("127.0.0.1", api.port)) as raw:
        raw.sendall(
            f"POST /eval?target={tab.id} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nwhile(1);".encode()
        )
        eventually(lambda: api.ok("/health")["activeRequests"])
    assert tab.eval("1", timeout=10_000) == 1
    eventually(lambda: not api.ok("/health")["activeRequests"] and not api.ok("/health")["pendingCommands"])


def test_idle_tabs_close_unless_the_person_has_had_them(tmp_path, chromium, site, person, persons_tab):
    with Daemon(tmp_path, chromium, CDP_TAB_IDLE_TIMEOUT=2500) as daemon:
        seen = daemon.open(site.page("seen"))
        person.send("Target.activateTarget", targetId=seen.id)
        seen.eval("new Promise(done => setTimeout(done, 1200))")
        person.send("Target.activateTarget", targetId=persons_tab[1])
        busy, idle = daemon.open(site.page("busy")), daemon.open(site.page("idle"))
        assert busy.eval("new Promise(done => setTimeout(done, 3500, 1))") == 1
        eventually(lambda: idle.id not in person.tabs())
        assert {seen.id, busy.id, persons_tab[1]} <= person.tabs().keys()
    assert busy.id not in person.tabs() and seen.id in person.tabs()
    person.close_tab(seen.id)


def test_shutdown(tmp_path, chromium, person):
    with Daemon(tmp_path, chromium) as daemon:
        instance = {"instanceId": daemon.ok("/health")["instanceId"]}
        tab = daemon.open()
        daemon.fails("conflict", "/shutdown", {"instanceId": "other"})
        assert daemon.fails("busy", "/shutdown", instance)["managedTabs"] == 1
        own_origin = {"Origin": f"http://127.0.0.1:{daemon.port}"}
        assert daemon.request("/shutdown", instance, headers=own_origin).status == 403
        reply = daemon.request("/shutdown", instance | {"force": True})
        assert (reply.status, reply.json) == (202, {"status": "stopping", **instance})
        assert daemon.process.wait(10) == 0
    assert tab.id not in person.tabs()


def test_pause_and_feed(api, open_page):
    tab = open_page("<p>")
    api.ok("/pause", "")
    try:
        tab.fails("paused", "/eval", "'BODY'")
        assert api.ok("/health")["paused"] is True
    finally:
        api.ok("/resume", "")
    assert tab.eval("'BODY'") == "BODY"
    with socket.create_connection(("127.0.0.1", api.port), 10) as raw:
        raw.sendall(b"GET /events HTTP/1.0\r\nHost: localhost\r\n\r\n")
        seen = b""
        while f'"op":"eval","target":"{tab.id}"'.encode() not in seen:
            seen += raw.recv(1 << 20)
    assert b'"outcome":"paused"' in seen and b"BODY" not in seen


def test_selfcheck(api):
    reply = api.ok("/selfcheck", "")
    assert reply["ok"] and [each["step"] for each in reply["steps"]] == [
        "connection", "open", "evaluate", "click", "screenshot",
    ]  # fmt: skip
    assert api.ok("/health")["managedTabs"] == 0


def test_a_popups_dialog_is_named_by_the_opener_that_it_blocks(api, open_page, site):
    url = site.page("<script>onmessage = () => alert('From the pop-up')</script>")
    tab = open_page(f"""<button id=a onclick="popup = window.open('{url}')">a</button>
        <button id=b onclick="popup.postMessage(0)">b</button>""")
    popup = tab.ok("/clickAt", "#a")["newTab"]["targetId"]
    assert tab.ok("/clickAt", "#b", timeout=10_000)["dialog"]["targetId"] == popup
    assert popup in tab.fails("dialog_open", "/info")["next"]
    api.ok("/dialog", "", target=popup, accept=1)
    eventually(lambda: tab.request("/info").status == 200)

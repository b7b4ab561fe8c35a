"""Action replies say what happened; downloads, logs, requests and batches."""

import base64
import time
from pathlib import Path

import pytest

from tests.support.daemon import free_port
from tests.support.waiting import eventually


def slowly(body, seconds=0.5):
    return lambda _: (time.sleep(seconds), (200, {}, body))[1]


def test_changes_that_come_after_a_request_or_a_timer(open_page, site):
    tab = open_page(f"""<p id=out>Before</p><p>Static</p>
        <button id=a onclick="fetch('{site.route(slowly("Fetched"))}').then(r => r.text()).then(t => out.textContent = t)">a</button>
        <button id=b onclick="setTimeout(() => out.textContent = 'Timed', 150)">b</button><button id=c>c</button>""")
    assert tab.ok("/clickAt", "#a")["changed"] == "Fetched"
    assert tab.ok("/clickAt", "#b")["changed"] == "Timed"
    assert "changed" not in tab.ok("/clickAt", "#c")
    assert "changed" not in tab.ok("/clickAt", "#a", changes=0)


def test_navigations(open_page, site):
    slow, dead = site.route(slowly("<h1>Slow page</h1>"), host="b.test"), f"http://127.0.0.1:{free_port()}/"
    html = f"""<a href={slow}>slow</a> <a href={dead}>dead</a> <a href={site.route(slowly("", 5))}>stuck</a>
        <button onclick="history.pushState(0, '', '/routed')">route</button>"""
    reply = open_page(html).ok("/clickAt", "text=slow")
    assert reply["navigated"] == {"url": slow, "status": 200} and "Slow page" in reply["changed"]
    assert open_page(html).ok("/clickAt", "text=route")["navigated"] == {"url": site.url("/routed")}
    reply = open_page(html).ok("/clickAt", "text=dead")
    assert reply["navigated"] == {"url": dead, "errorText": "net::ERR_CONNECTION_REFUSED"} and "changed" not in reply
    reply = open_page(html).ok("/clickAt", "text=stuck", timeout=2000)
    assert reply["clicked"] and reply["navigating"] and "navigated" not in reply


def test_a_restless_page_does_not_hold_the_reply(open_page):
    tab = open_page("<p id=p></p><button>x</button><script>setInterval(() => p.textContent = Date.now(), 5)</script>")
    assert tab.ok("/clickAt", "button", timeout=10_000)["changed"].isdigit()


@pytest.mark.parametrize("target", ["_self", "_blank"])
def test_download(open_page, site, chromium, target):
    url = site.page("a,b", headers={"Content-Disposition": f"attachment; filename={target}.csv"})
    tab, other = open_page(f"<a href={url} target={target}>Export</a>"), open_page("<p>")
    reply = tab.ok("/clickAt", "text=Export")
    assert reply["download"]["filename"] == f"{target}.csv" and "navigated" not in reply and "newTab" not in reply
    (download,) = tab.ok("/downloads", done=1)["downloads"]
    assert download["state"] == "completed" and Path(download["path"]).parent == chromium.downloads
    assert Path(download["path"]).read_text() == "a,b"
    assert other.ok("/downloads") == {"downloads": []}


def test_logs_and_requests(api, site):
    data = site.page('{"n": "中"}', headers={"Content-Type": "application/json", "Set-Cookie": "id=SECRET"})
    script = f"console.warn('hi', {{a: 1}}); fetch('{data}', {{headers: {{Authorization: 'SECRET'}}}}).then(r => r.text()).then(() => nope())"
    tab = api.open(site.page(f"<script>{script}</script>"), record=1)
    eventually(lambda: {"level": "error", "text": "ReferenceError: nope is not defined"} in tab.ok("/logs")["logs"])
    assert {"level": "warning", "text": "hi {a: 1}"} in tab.ok("/logs")["logs"]
    (entry,) = [each for each in tab.ok("/requests")["requests"] if each["url"] == data]
    detail = tab.request("/requests", id=entry["id"])
    assert (entry["status"], detail.json["body"]) == (200, '{"n": "中"}')
    assert detail.json["requestHeaders"]["authorization"] == "***" and "SECRET" not in detail.text
    tab.eval("for (let n = 0; n < 800; n++) console.log(n)")
    logs = tab.ok("/logs")
    assert len(logs["logs"]) == 500 and logs["logs"][-1]["text"] == "799" and logs["dropped"] >= 300


def test_batch_runs_on_the_tab_of_a_new_step(api, site):
    steps = [
        {"op": "new", "url": site.page("<title>T</title><p>Words")},
        {"op": "eval", "expression": "document.title"},
        {"op": "read"},
        {"op": "screenshot", "format": "jpeg"},
        {"op": "close"},
    ]
    _, value, text, image, closed = api.ok("/batch", steps)["results"]
    assert (value, closed) == ({"value": "T"}, {"success": True}) and "Words" in text["text"]
    assert base64.b64decode(image["base64"])[:2] == b"\xff\xd8"


def test_a_run_of_actions_reports_its_changes_once(open_page):
    tab = open_page("""<input><p id=out></p><button id=a onclick="out.textContent = 'Refused'">a</button>
        <button id=b onclick="setTimeout(() => out.textContent = 'Saved', 150)">b</button>""")
    fill, a, b = ({"op": "fill", "fields": {"input": "x"}}, *({"op": "clickAt", "locator": f"#{n}"} for n in "ab"))
    first, last = tab.ok("/batch", [fill, b])["results"]
    assert first == {"filled": 1} and 'value="x"' in last["changed"] and "Saved" in last["changed"]
    assert tab.fails("not_found", "/batch", [a, {"op": "clickAt", "locator": "#no"}])["changed"] == "Refused"
    first, last = tab.ok("/batch", [b | {"changes": True}, a])["results"]
    assert (first["changed"], last["changed"]) == ("Saved", "Refused")


def test_answering_a_dialog_says_what_followed(open_page, site):
    url = site.page("<h1>Deleted</h1>")
    tab = open_page(f"""<button onclick="confirm('Sure?') ? location = '{url}' : this.after('Kept')">x</button>""")
    tab.ok("/clickAt", "button")
    assert tab.ok("/dialog", "", accept=0) == {"ok": True, "changed": "Kept"}
    tab.ok("/clickAt", "button")
    reply = tab.ok("/dialog", "", accept=1)
    assert reply["navigated"]["url"] == url and "Deleted" in reply["changed"]


def test_batch_stops_at_the_first_error(open_page):
    tab = open_page("<script>n = 0</script>")
    count = {"op": "eval", "expression": "++n"}
    reply = tab.request("/batch", [count, {"op": "eval", "expression": "throw 1"}, count])
    assert (reply.status, reply.json["code"], reply.json["failedAt"]) == (400, "script_error", 1)
    assert reply.json["results"] == [{"value": 1}]
    for bad in ({"op": "shutdown"}, {"op": "pause"}, {"op": "batch"}, {"op": "eval", "expresion": "1"}, {}):
        assert tab.fails("bad_request", "/batch", [count, bad])["failedAt"] == 1
    assert tab.eval("n") == 1


def test_pause_stops_a_batch_in_its_running_step(api, open_page, site):
    tab = open_page("<script>n = 0</script>")
    brake = site.route(lambda _: (200, {}, api.request("/pause", "").text))
    try:
        steps = [{"op": "eval", "expression": each} for each in (f"await fetch('{brake}'); ++n", "window.ran = true")]
        assert tab.fails("paused", "/batch", steps)["failedAt"] == 0
    finally:
        api.ok("/resume", "")
    eventually(lambda: tab.eval("n") == 1)
    assert tab.eval("window.ran") is None


def test_a_password_sent_by_get_is_masked_in_the_address(open_page):
    tab = open_page(
        "<title>Log in</title><form><input type=password name=password><input name=bypass value=1><button>Go"
    )
    tab.ok("/requests")
    assert tab.ok("/fill", {"input": "hunter2"}, submit=1)["navigated"]["url"].endswith("?password=***&bypass=1")
    for path in ("/info", "/snapshot", "/read", "/ready", "/requests"):
        assert "hunter2" not in tab.request(path).text, path

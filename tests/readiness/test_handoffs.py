"""Walls in replies, and handing a tab to the person."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.challenge import blocked_page, challenged_page
from tests.support.chromium import Chromium
from tests.support.daemon import Daemon, Tab
from tests.support.waiting import eventually


@pytest.fixture
def ask(api, person, persons_tab):
    """Starts a hand-off. Afterwards the person closes the tabs, which ends any that is still pending."""
    tabs = []

    def ask(tab, reason=""):
        tabs.append(tab)
        reply = tab.request("/handoff", reason)
        assert (reply.status, reply.json["status"]) == (202, "pending")
        return reply.json["handoffId"]

    yield ask
    for target in {tab.id for tab in tabs} & person.tabs().keys():
        person.close_tab(target)
    eventually(lambda: not {tab.id for tab in tabs} & person.tabs().keys())
    person.send("Target.activateTarget", targetId=persons_tab[1])


def test_no_call_presents_a_wall_as_content(api, site):
    url = challenged_page(site)
    reply = api.ok("/new", url)
    tab = Tab(api, reply["targetId"])
    replies = [reply, tab.ok("/info"), tab.ok("/eval", "1"), tab.ok("/reload"), tab.ok("/hover", "button")]
    assert {(each["challenge"]["kind"], each["challenge"]["vendor"]) for each in replies} == {
        ("challenge", "cloudflare")
    }
    error = tab.fails("web_cloudflare_challenge", "/ready", grace=0)
    assert (error["url"], error["targetId"]) == (url, tab.id) and "/handoff" in error["next"]
    tab.fails("web_cloudflare_challenge", "/read", timeout=1000)
    tab.fails("web_cloudflare_challenge", "/eval", "window.ran = 1", ready=1, timeout=1000)
    assert tab.eval("window.ran") is None
    assert "cloudflare challenge" in tab.ok("/snapshot")
    assert tab.fails("timeout", "/wait", {"text": "article"}, timeout=300)["challenge"]["kind"] == "challenge"


def test_a_challenge_that_clears_by_itself(api, site):
    url = challenged_page(site, clears_after_ms=700)
    assert api.open(url).ok("/ready") == {"ready": True, "url": url, "status": 200}
    assert "The real article" in api.ok("/fetch", challenged_page(site, clears_after_ms=700))


def test_a_wall_that_reloads_for_ever_is_still_judged(api, site):
    wall = "<title>Just a moment...</title><p>Checking<script>location.reload()</script>"
    reply = api.ok("/new", site.page(wall, 403, {"cf-mitigated": "challenge"}), timeout=10_000)
    assert reply["challenge"]["kind"] == "challenge"


def test_from_challenge_to_content(api, site, person, screen, ask):
    url = challenged_page(site)
    tab = api.open(url)
    handoff = ask(tab)
    assert person.front_urls() == [url] and ask(tab) == handoff
    for path, body in [("/eval", "1"), ("/screenshot", None), ("/snapshot", None), ("/close", None), ("/reload", None)]:
        tab.fails("busy", path, body)
    api.fails("web_cloudflare_challenge", "/handoff/answer", "", id=handoff, answer="verified")
    assert api.ok("/handoff", id=handoff, waitMs=100)["status"] == "pending"
    screen.xdotool("mousemove", "600", "500", "click", "1")
    assert api.ok("/handoff", id=handoff, waitMs=20_000)["status"] == "cleared"
    assert "The real article" in tab.ok("/read")


def test_emulation_is_dropped_while_the_person_has_the_tab(api, site, person, persons_tab, ask):
    tab = api.open(challenged_page(site))
    handoff = ask(tab)
    person.send("Target.activateTarget", targetId=persons_tab[1])
    eventually(lambda: person.evaluate(tab.id, "document.hidden"))
    api.ok("/handoff/answer", "text", id=handoff, answer="paste")
    eventually(lambda: tab.eval("!document.hidden"))


def test_another_site_does_not_clear_it(api, site, person, ask):
    tab = api.open(challenged_page(site))
    handoff, elsewhere = ask(tab), site.page("<h1>News</h1><p>Something else")
    person.evaluate(tab.id, f"location = '{elsewhere}'")
    eventually(lambda: person.front_urls() == [elsewhere])
    assert api.ok("/handoff", id=handoff, waitMs=500)["status"] == "pending"
    api.fails("web_challenge", "/handoff/answer", "", id=handoff, answer="verified")


def test_paste_skip_and_attempts(api, site, ask):
    pasted, skipped = api.open(challenged_page(site)), api.open(challenged_page(site))
    handoff = ask(pasted)
    api.fails("bad_request", "/handoff/answer", "", id=handoff, answer="paste")
    api.ok("/handoff/answer", "正文", id=handoff, answer="paste")
    assert api.ok("/handoff", id=handoff).items() >= {"status": "pasted", "text": "正文"}.items()
    assert "No hand-off is left" in pasted.fails("web_cloudflare_challenge", "/handoff", "")["error"]
    handoff = ask(skipped)
    api.ok("/handoff/answer", "", id=handoff, answer="skip")
    assert "walled" in api.fails("web_cloudflare_handoff_refused", "/handoff", id=handoff)["url"]
    skipped.fails("web_cloudflare_handoff_refused", "/handoff", "")
    api.fails("bad_request", "/handoff", id="nope")


def test_a_login_ends_only_by_the_persons_answer(api, site, open_page, person, ask):
    tab = open_page("<h1>Log in</h1><input type=password>")
    handoff = ask(tab, "Please log in")
    person.evaluate(tab.id, f"location = '{site.page('<h1>Second factor</h1>')}'")
    assert api.ok("/handoff", id=handoff, waitMs=700)["status"] == "pending"
    assert api.ok("/handoff/answer", "", id=handoff, answer="verified")["status"] == "cleared"
    assert ask(tab) != handoff


def test_inline(api, site, person, ask):
    tab = api.open(challenged_page(site))
    assert "120000" in tab.fails("bad_request", "/handoff", "", mode="inline")["next"]
    assert tab.eval("1") == 1
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(tab.ok, "/handoff", "", mode="inline", timeout=120_000)
        ask(tab)
        eventually(lambda: api.ok("/health")["activeRequests"])
        person.evaluate(tab.id, "document.querySelector('button').click()")
        assert waiting.result()["status"] == "cleared"


def test_limits_and_closed_tabs(api, site, open_page, person, ask):
    api.open(blocked_page(site)).fails("web_blocked_by_cloudflare", "/handoff", "")
    tabs = [open_page("<p>login") for _ in range(6)]
    handoffs = [ask(tab) for tab in tabs[:5]]
    tabs[5].fails("busy", "/handoff", "")
    person.close_tab(tabs[0].id)
    reply = api.ok("/handoff", id=handoffs[0], waitMs=10_000)
    assert (reply["status"], reply["reason"]) == ("expired", "The tab was closed.")


def test_fetch_queues_one_handoff_for_a_site_in_the_background(api, site, person, persons_tab, ask):
    url = challenged_page(site)
    lines = [json.loads(line) for line in api.ok("/fetch", f"{url}\n{url}?2\n{url}?3", grace=0).splitlines()]
    assert [line["code"] for line in lines] == ["web_cloudflare_challenge"] * 3
    ((handoff, target),) = {(line["handoffId"], line["targetId"]) for line in lines}
    eventually(lambda: api.ok("/health")["managedTabs"] == 1)
    assert person.front_urls() == [persons_tab[0]]
    assert ask(Tab(api, target)) == handoff
    person.evaluate(target, "document.querySelector('button').click()")
    assert api.ok("/handoff", id=handoff, waitMs=20_000)["status"] == "cleared"
    assert "The real article" in api.ok("/fetch", url)


def test_headless_has_nobody_to_ask_and_a_lost_browser_ends_it(tmp_path, site):
    with Chromium(tmp_path / "browser") as chromium, Daemon(tmp_path / "home", chromium) as daemon:
        url = challenged_page(site)
        tab = daemon.open(url)
        assert tab.fails("web_cloudflare_handoff_unavailable", "/handoff", "")["url"] == url
        handoff = daemon.fails("web_cloudflare_challenge", "/fetch", url, grace=0)["handoffId"]
        chromium.kill()
        reply = daemon.ok("/handoff", id=handoff, waitMs=10_000)
        assert reply["status"] == "expired" and "connection" in reply["reason"]


def test_settings(tmp_path, chromium, site, person, persons_tab):
    with Daemon(tmp_path / "off", chromium, CDP_CHALLENGE_ENABLED="false") as daemon:
        assert "challenge" not in daemon.ok("/new", challenged_page(site))
    with Daemon(tmp_path / "quiet", chromium, CDP_HANDOFF_OPEN_BROWSER="false") as daemon:
        assert daemon.open(challenged_page(site)).request("/handoff", "").status == 202
        assert person.front_urls() == [persons_tab[0]]
    with Daemon(tmp_path / "none", chromium, CDP_HANDOFF_MAX_ATTEMPTS=0) as daemon:
        assert "handoffId" not in daemon.fails("web_cloudflare_challenge", "/fetch", challenged_page(site), grace=0)
        assert daemon.ok("/health")["managedTabs"] == 0

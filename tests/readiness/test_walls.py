"""Walls and ordinary pages, judged through a real browser."""

import json
import re
from pathlib import Path

import pytest

from tests.support.waiting import eventually

WALLS = Path(__file__).parents[3] / "shared" / "walls"
SAVED = json.loads((WALLS / "manifest.json").read_text("utf-8")) if WALLS.exists() else []
# These described the bytes as they were sent then.
TRANSPORT_HEADERS = {"content-length", "content-encoding", "transfer-encoding", "connection"}
MAY_NAVIGATE = re.compile(
    rb"http-equiv=.?refresh|location\.(?:reload|replace|assign)|location(?:\.href)? ?=[^=]|\.submit\(", re.I
)
TURNSTILE = '<div class="cf-turnstile" data-sitekey="k"></div>'
ARTICLE = "<h1>Otters</h1>" + "<p>Otters hold hands while they sleep, so as not to drift apart.</p>" * 80
OPTIONS = "<script>(function(){window._cf_chl_opt={cType:'managed'}})()</script>"


def label(reply):
    challenge = reply.get("challenge")
    return challenge and (challenge["kind"], challenge["vendor"])


saved_pages = pytest.mark.parametrize("saved", SAVED, ids=[Path(saved["file"]).stem for saved in SAVED])


def open_saved(visit, site, saved, status, headers):
    # One page leaves for its home site unless its address says "local".
    html = (WALLS / saved["file"]).read_bytes()
    tab, reply = visit(site.page(html, status, headers, host="local.test"))
    if "refresh" in headers or MAY_NAVIGATE.search(html):  # or it would race with the next test's navigation
        tab.ok("/close")
    return reply


def expected_of(saved):
    return None if saved["label"] == "none" else (saved["label"], saved["vendor"])


@saved_pages
def test_saved_page_as_it_was_served(visit, site, saved):
    headers = {name: text for name, text in saved.get("headers", {}).items() if name not in TRANSPORT_HEADERS}
    assert label(open_saved(visit, site, saved, saved["status"], headers)) == expected_of(saved)


@saved_pages
def test_saved_page_with_no_headers_and_a_misleading_status(visit, site, saved):
    status = 403 if saved["label"] == "none" else 200
    assert label(open_saved(visit, site, saved, status, {})) == expected_of(saved)


ORDINARY = {
    "login": f"<h1>Sign in</h1><form><input><input type=password>Verify you are human{TURNSTILE}</form>",
    "contact": '<form id="captcha-form"><textarea></textarea><div class="g-recaptcha"></div></form>',
    "download": f"<h1>report.zip</h1><form>{TURNSTILE}<button>Download</button></form>",
    "fields in a shadow root": f"<p><template shadowrootmode=open><input></template></p>{TURNSTILE}",
    "quoting": "<title>Just a moment... explained</title><h1>Error 1020</h1><p>It says Sorry, you have been "
    "blocked.</p><pre>Ray ID: 0123456789abcdef\nwindow._cf_chl_opt = {}\n&lt;div id=px-captcha></pre>",
    "quoting in data": '<div id=app></div><script>self.data = ["(function(){window._cf_chl_opt={}"]</script>',
    "coding challenge": '<h1>Day 3</h1><form id="challenge-form"><textarea></textarea></form>',
    "app shell": '<div id=app></div><script src="/_Incapsula_Resource?SWJIYLWA=1"></script>',
    "app with a waf sdk": '<div id=app></div><script src="https://a.token.awswaf.com/challenge.js"></script>',
    "unused placeholder": f'{ARTICLE}<div id="px-captcha"></div>',
    "clobbering": "<img name=querySelectorAll><form><input name=localName><input name=matches>Hi",
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_page_is_no_wall(api, site, name):
    assert label(api.ok("/new", site.page(ORDINARY[name], headers={"Server": "cloudflare"}))) is None


UNSAVED = {
    ("blocked", "cloudflare"): "<h1><span>Access denied</span><span class=code-label>Error code <span>1020",
    ("challenge", "cloudflare"): f"<title>请稍候…</title><form><input type=search></form>{OPTIONS}",
    ("challenge", "site_turnstile"): f"<h1>Hetki vain</h1>{TURNSTILE}",
    ("challenge", "site_hcaptcha"): "<p>请完成人机验证</p><form><div class=h-captcha></div><button>继续</button>",
    ("challenge", "imperva"): '<iframe src="/_Incapsula_Resource?SWUDNSAI=31&edet=12&cinfo=0"></iframe>',
    ("challenge", "akamai"): '<div id="sec-if-cpt-container" style="display:none"></div>',
    ("blocked", "datadome"): "<script>var dd={'rt':'c','t':'bv','host':'geo.captcha-delivery.com'}</script>",
}


@pytest.mark.parametrize("expected", UNSAVED, ids="-".join)
def test_wall_of_a_shape_that_was_not_saved(api, site, expected):
    assert label(api.ok("/new", site.page(UNSAVED[expected]))) == expected


@pytest.mark.parametrize("name", ["challenge-form", "challenge-running", "cf-challenge-running", "challenge-stage"])
def test_each_of_cloudflares_challenge_elements_counts(api, site, name):
    reply = api.ok("/new", site.page(f"<title>Just a moment...</title><form id={name}>Checking</form>"))
    assert "challenge element" in reply["challenge"]["signals"]


@pytest.mark.parametrize("content", ["<h1>Otters</h1>", ARTICLE], ids=["short", "long"])
@pytest.mark.parametrize("wall", ["<p>One moment", f"{OPTIONS}<p id=challenge-running>Checking your browser"])
def test_wall_that_gives_way_in_place(open_page, wall, content):
    tab = open_page(f"<title>Just a moment...</title>{wall}", status=403, headers={"cf-mitigated": "challenge"})
    assert label(tab.ok("/info")) == ("challenge", "cloudflare")
    tab.eval(f"document.body.innerHTML = {json.dumps(content)}")
    eventually(lambda: label(tab.ok("/info")) is None)


def test_wall_that_draws_itself_stays_one(open_page):
    tab = open_page(f"{OPTIONS}<body>", status=403)
    tab.eval("document.body.innerHTML = '<h2>Tarkistetaan</h2>Ray ID: <code>0123456789abcdef</code>'")
    eventually(lambda: "ray id" in tab.ok("/info")["challenge"]["signals"])


@pytest.mark.parametrize("size", [1, 40])
def test_page_that_a_script_walls_over(open_page, size):
    tab = open_page(ARTICLE * size)
    assert label(tab.ok("/info")) is None
    tab.eval("document.body.insertAdjacentHTML('beforeend', '<iframe id=px-captcha-modal></iframe>')")
    eventually(lambda: label(tab.ok("/info")) == ("challenge", "perimeterx"))

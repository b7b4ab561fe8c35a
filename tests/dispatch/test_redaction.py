"""A password in an address comes back in no reply."""

import json
import random
import string
from urllib.parse import quote

import pytest

from cdp_proxy.dispatch.redaction import redacted


@pytest.mark.pure
def test_any_password_is_masked_and_the_text_around_it_kept():
    chance = random.Random(1)
    for _ in range(500):
        password = quote("".join(chance.choices(string.printable + "中", k=chance.randint(1, 20))), safe="@:!")
        scheme, name = chance.choice(["http", "HTTPS", "wss"]), chance.choice(["password", "user_passwd", "pw", "Pass"])
        around = chance.choice(["%s", "[link](%s) and mail@a.test", 'value="%s" checked', "Could not load %s: reset"])
        address = f"{scheme}://ann:%s@a.test:81/p?q=1&{name}=%s&z=2#top"
        shown = redacted({"list": [around % (address % (password, password))]})
        assert shown == {"list": [around % (address % ("***", "***"))]}


@pytest.mark.pure
@pytest.mark.parametrize(
    "text",
    [
        "https://a.test:8443/@ann?to=ann@mail.test&passenger=2&compass=n",
        "https://ann@a.test/ at 10:30 with ann@mail.test",
        "postgres://user:example@localhost/db",
        "Forgot your password? password=",
        "if(a&&password==b){go('/?pwd=1')}",
        "[http://a.test:8080](mailto:ann@mail.test)",
        "https://a.test/?reset_password_token=1&passwordless=true",
    ],
)
def test_other_text_is_left_alone(text):
    assert redacted(text) == text


@pytest.mark.pure
def test_a_password_ends_where_its_address_does():
    assert redacted("https://a.test/?password=ab)c'd中") == "https://a.test/?password=***"
    assert redacted("链接 https://a.test/?pwd=abcd提取码在此") == "链接 https://a.test/?pwd=***提取码在此"


@pytest.mark.parametrize("form", ["//ann:hunter2@{}", "//{}?password=hunter2"])
def test_no_reply_holds_it(api, site, form):
    def address(url):
        return "http:" + form.format(url.removeprefix("http://"))

    other, missing = address(site.page("<p>Other")), address("http://nowhere.invalid/")
    url = address(site.page(f"<a href='{other}'>Same</a> <a id=new target=_blank href='{other}'>New</a><img src=/i>"))
    replies = [opened := api.request("/new", url, record=1)]
    calls = [
        *((path, None) for path in ("/reload", "/info", "/ready", "/read", "/snapshot", "/requests", "/logs")),
        ("/clickAt", "#new"),
        ("/clickAt", "text=Same"),
        ("/back", None),
        ("/batch", [{"op": "info"}, {"op": "wait", "text": "Never", "timeout": 100}]),
        ("/navigate", missing),
    ]
    replies += [api.request(path, body, target=opened.json["targetId"]) for path, body in calls]
    replies += [api.request("/fetch", f"{url}\n{missing}"), api.request("/targets"), api.request("/dashboard/state")]
    assert [reply.status for reply in replies] == [200] * 11 + [504, 502, 200, 200, 200]
    assert [reply.text for reply in replies if "hunter2" in reply.text] == []
    assert address(site.url("/")).split(str(site.port))[0].replace("hunter2", "***") in opened.json["url"]


def test_a_scripts_own_value_is_left_as_it_is(open_page):
    tab, text = open_page("<p>"), "https://ann:hunter2@a.test/?pw=1"
    steps = [{"op": "eval", "expression": json.dumps(text)}, {"op": "eval", "expression": "missing"}]
    assert tab.ok("/batch", steps[:1])["results"] == tab.fails("script_error", "/batch", steps)["results"]
    assert tab.ok("/batch", steps[:1])["results"] == [{"value": text}]

"""Which addresses a remote caller's tab may use. No name is really looked up."""

import asyncio
import random

import pytest

from cdp_proxy.relay.client import confinement
from cdp_proxy.relay.client.confinement import RemoteConfinement

pytestmark = pytest.mark.pure

NAMES = {"home.test": ["192.0.2.1", "127.0.0.1"], "six.test": ["::1"], "web.test": ["192.0.2.1"]}


@pytest.fixture
def asked():
    return []


@pytest.fixture
def policy(asked):
    async def resolve(host):
        asked.append(host)
        if host == "slow.test":
            await asyncio.Event().wait()
        return NAMES.get(host, [])

    return RemoteConfinement(["http://127.0.0.1:3000", "https://localhost", "http://home.test:81"], resolve)


@pytest.mark.parametrize(
    "url",
    [
        *("http://localhost", "HTTP://LOCALHOST.:80/", "http://a.b.localhost", "http://localhost:443"),
        *("http://127.1", "http://0177.0.0.1.", "http://0x7f000001", "http://0", "http://%31%32%37.0.0.1"),
        *("http://１２７。０。０。１", "http://local\thost", "http:127.0.0.1", "http:\\\\127.0.0.1\\@web.test"),
        *("http://[::1]", "http://[0:0::]", "http://[::ffff:7f00:1]", "http://web.test:1@a@127.0.0.1"),
        *("http://127.0.0.1:30000", "https://127.0.0.1:3000", "http://localhost:3000", "blob:http://localhost/1"),
        *("file:///", "chrome://version", "about:blankly", "view-source:http://web.test", "ftp://web.test", ""),
    ],
)
def test_refused_by_its_text(policy, url):
    assert policy.refusal(url) and policy.opening_refusal(url)


@pytest.mark.parametrize(
    "url",
    [
        *("https://web.test", "http://localhost.web.test", "http://127.0.0.1.web.test", "http://192.0.2.1:8/"),
        *("http://web.test/@localhost", "http://web.test?@localhost", "http://localhost@web.test", "about:blank"),
        *("http://127.0.0.1:3000/a", "http://127.1:03000", "https://LOCALHOST:443", "http://[2001:db8::1]"),
    ],
)
def test_allowed_by_its_text(policy, url):
    assert policy.refusal(url) is policy.opening_refusal(url) is None


@pytest.mark.parametrize("url", ["about:srcdoc", "data:text/html,x", "blob:https://web.test/1", "blob:null/1"])
def test_what_a_page_makes_is_usable_but_cannot_be_opened(policy, url):
    assert policy.refusal(url) is None and policy.opening_refusal(url)


def test_any_text_gets_a_verdict(policy):
    chance, pieces = random.Random(5), [*"[]:/\\@%.0\0\ud83d ", "localhost", "%00", "::1", "99999999999"]
    for _ in range(5000):
        url = "http://" + "".join(chance.choices(pieces, k=chance.randrange(8)))
        assert policy.refusal(url) == policy.opening_refusal(url)


async def test_names_that_lead_to_loopback_are_refused_unless_listed(policy):
    for url in ("http://home.test/", "http://six.test/"):
        assert "CDP_RELAY_ALLOW" in await policy.request_refusal(url)
    for url in ("http://home.test:81/", "http://web.test/", "http://only-by-proxy.test/"):
        assert await policy.request_refusal(url) is None


async def test_a_name_is_looked_up_once_in_a_while(policy, asked, monkeypatch):
    await asyncio.gather(*(policy.request_refusal(f"http://web.test/{each}") for each in range(50)))
    assert asked == ["web.test"]
    for number in range(confinement.KEPT_NAMES):
        await policy.request_refusal(f"http://n{number}.test/")
    await policy.request_refusal("http://web.test/")
    monkeypatch.setattr(confinement, "KEPT_SECONDS", -1)
    await policy.request_refusal("http://web.test/")
    assert asked.count("web.test") == 3


async def test_a_name_that_gets_no_answer_is_refused(policy, monkeypatch):
    monkeypatch.setattr(confinement, "DNS_TIMEOUT", 0.01)
    assert "in time" in await policy.request_refusal("http://slow.test/")

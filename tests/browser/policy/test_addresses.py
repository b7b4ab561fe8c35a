import pytest

from cdp_proxy.browser.policy.addresses import AddressPolicy, complete_url
from cdp_proxy.errors import BadRequest
from tests.support.random_text import texts

pytestmark = pytest.mark.pure


def test_any_text_is_an_address_or_a_clear_error():
    for text in texts(3, 12):
        try:
            url = complete_url(text)
        except BadRequest:
            continue
        assert url.endswith(text.strip()) and complete_url(url) == url


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com", "https://example.com"),
        ("example.com:8443/a?b=c://d", "https://example.com:8443/a?b=c://d"),
        ("localhost:3000", "http://localhost:3000"),
        ("[::1]:80/", "http://[::1]:80/"),
        (" about:blank\r\n", "about:blank"),
    ],
)
def test_bare_hosts(typed, url):
    assert complete_url(typed) == url


def test_own_ports_are_refused_on_every_loopback_name():
    policy = AddressPolicy(frozenset({3456}))
    for host in ("localhost", "LOCALHOST.", "a.localhost", "127.9.9.9", "[::1]", "[::ffff:7f00:1]", "0.0.0.0"):
        assert policy.refusal(f"http://{host}:3456/") and policy.refusal(f"blob:http://u@{host}:3456/id")
        assert not policy.refusal(f"http://{host}:3457/")
    assert not policy.refusal("https://example.com:3456/")

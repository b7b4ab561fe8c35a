"""Seeded properties of the logic that needs no browser."""

import json
import random
import re

import pytest

from cdp_proxy.browser.input.keys import KEYS, MODIFIER_BITS, parse_keys
from cdp_proxy.browser.policy.addresses import AddressPolicy, complete_url
from cdp_proxy.dispatch.feed import Feed
from cdp_proxy.dispatch.paging import cut
from cdp_proxy.errors import BadRequest
from cdp_proxy.json_codec import to_json

ALPHABET = 'ab \n"\\:/.#?@[]%中😀\ud83d\x00'


def texts(seed, longest):
    chance = random.Random(seed)
    return ["".join(chance.choices(ALPHABET, k=chance.randrange(longest))) for _ in range(500)]


def test_any_string_is_valid_json():
    for text in texts(1, 30):
        assert json.loads(to_json([text]).decode()) == [text]


def test_the_parts_of_a_cut_text_join_to_the_whole():
    for number, text in enumerate(texts(2, 300)):
        limit, offset, joined = 1 + number % 60, 0, ""
        while note := re.search(r"\n\[Cut at .* offset=(\d+)\]\n$", part := cut(text, offset, limit)):
            assert 0 < note.start() <= limit
            joined, offset = joined + part[: note.start()], int(note[1])
        assert joined + part == text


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
    for host in (
        "localhost",
        "LOCALHOST.",
        "a.localhost",
        "127.9.9.9",
        "[::1]",
        "[::ffff:7f00:1]",
        "0.0.0.0",
    ):
        assert policy.refusal(f"http://{host}:3456/") and policy.refusal(f"blob:http://u@{host}:3456/id")
        assert not policy.refusal(f"http://{host}:3457/")
    assert not policy.refusal("https://example.com:3456/")


def test_every_key_that_goes_down_comes_up():
    chance = random.Random(4)
    plain = [name for name in KEYS if name.strip() and name not in MODIFIER_BITS]
    for _ in range(500):
        held = chance.sample(list(MODIFIER_BITS), chance.randrange(4))
        (events,) = parse_keys("+".join([*held, chance.choice(plain)]))
        downs = [event["code"] for event in events if event["type"] != "keyUp"]
        assert downs == [event["code"] for event in reversed(events) if event["type"] == "keyUp"]
        assert len(downs) == len(held) + 1
        assert not (set(held) - {"Shift"} and any("text" in event for event in events))


def test_the_feed_keeps_the_last_300():
    feed = Feed()
    for _ in range(1000):
        feed.publish("operation")
    assert [event["seq"] for event in feed.since(0)] == list(range(701, 1001))
    assert [event["seq"] for event in feed.since(998)] == [999, 1000]

import random

import pytest

from cdp_proxy.browser.input.keys import KEYS, MODIFIER_BITS, parse_keys

pytestmark = pytest.mark.pure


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

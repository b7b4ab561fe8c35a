import pytest

from cdp_proxy.dispatch.feed import Feed

pytestmark = pytest.mark.pure


def test_the_feed_keeps_the_last_300():
    feed = Feed()
    for _ in range(1000):
        feed.publish("operation")
    assert [event["seq"] for event in feed.since(0)] == list(range(701, 1001))
    assert [event["seq"] for event in feed.since(998)] == [999, 1000]

import pytest

from tests.support.chromium import Screen
from tests.support.soak import Soak

pytestmark = pytest.mark.long


@pytest.mark.timeout(400)
def test_twenty_agents_while_things_break(tmp_path):
    with Screen() as screen:
        report = Soak(tmp_path, screen, seed=1).run(seconds=60)
    assert report["faults"] == []
    assert len(report["mishaps"]) == 4 and report["outcomes"]["ok"] > 100

import re

import pytest

from cdp_proxy.dispatch.paging import cut
from tests.support.random_text import texts

pytestmark = pytest.mark.pure


def test_the_parts_of_a_cut_text_join_to_the_whole():
    for number, text in enumerate(texts(2, 300)):
        limit, offset, joined = 1 + number % 60, 0, ""
        while note := re.search(r"\n\[Cut at .* offset=(\d+)\]\n$", part := cut(text, offset, limit)):
            assert 0 < note.start() <= limit
            joined, offset = joined + part[: note.start()], int(note[1])
        assert joined + part == text

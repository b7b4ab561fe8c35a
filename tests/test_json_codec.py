import json

import pytest

from cdp_proxy.json_codec import to_json
from tests.support.random_text import texts

pytestmark = pytest.mark.pure


def test_any_string_is_valid_json():
    for text in texts(1, 30):
        assert json.loads(to_json([text]).decode()) == [text]

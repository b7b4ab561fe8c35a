"""JSON as the browser and our callers exchange it."""

import json
from typing import Any

Json = dict[str, Any]

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def to_json(value: object) -> bytes:
    """UTF-8 JSON that stays valid when a page hands us half a surrogate pair."""
    return _encode(value).encode("utf-8", "backslashreplace")

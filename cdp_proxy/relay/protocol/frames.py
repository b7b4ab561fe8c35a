"""The one frame format: two lengths, a JSON head and a raw body. A packet is frames back to back."""

import json
import struct
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from cdp_proxy.json_codec import Json, to_json
from cdp_proxy.relay.protocol.errors import BadFrame

T = TypeVar("T")

PROTOCOL = "1"
MAX_HEAD = 64 << 10
MAX_BODY = 64 << 10
MAX_PACKET = 512 << 10
PACKET_TYPE = "application/octet-stream"
_LENGTHS = struct.Struct("!II")


class Frame(NamedTuple):
    head: Json
    body: bytes

    def field(self, name: str, kind: type[T]) -> T:
        value = self.head.get(name)
        if type(value) is not kind:
            raise BadFrame(f"A frame's {name} is missing or of the wrong type.")
        return value

    @property
    def is_last(self) -> bool:
        return self.head.get("end") is True


def encode(head: Json, body: bytes | memoryview = b"") -> bytes:
    text = to_json(head)
    return b"".join((_LENGTHS.pack(len(text), len(body)), text, body))


def decode(packet: bytes) -> Iterator[Frame]:
    end = 0
    while end < len(packet):
        start = end + _LENGTHS.size
        if start > len(packet):
            raise BadFrame("A frame is cut short.")
        head_size, body_size = _LENGTHS.unpack_from(packet, end)
        if head_size > MAX_HEAD or body_size > MAX_BODY:
            raise BadFrame(f"A frame's head may hold {MAX_HEAD} bytes, and its body {MAX_BODY}.")
        middle, end = start + head_size, start + head_size + body_size
        if end > len(packet):
            raise BadFrame("A frame is cut short.")
        try:
            head = json.loads(packet[start:middle].decode())
        except (ValueError, RecursionError):
            head = None
        if not isinstance(head, dict):
            raise BadFrame("A frame's head must be a JSON object.")
        yield Frame(head, packet[middle:end])

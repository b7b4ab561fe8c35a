"""What a handler can return besides plain JSON."""

from dataclasses import dataclass

from cdp_proxy.json_codec import Json


@dataclass(frozen=True)
class Text:
    text: str
    media_type: str = "text/plain"


@dataclass(frozen=True)
class Binary:
    data: bytes
    media_type: str


@dataclass(frozen=True)
class Accepted:
    """Work that has begun and goes on after the reply."""

    reply: Json


class Streamed:
    """Everything has already gone out through the caller's `emit`."""


Result = Json | list[Json] | Text | Binary | Accepted | Streamed

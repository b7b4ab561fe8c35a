"""The event ring, kept as JSON text: hundreds of full rings of dicts would be most of the relay's memory."""

import json
from collections import deque

from cdp_proxy.dispatch.feed import KEPT_EVENTS, Feed
from cdp_proxy.json_codec import Json, to_json


class PackedFeed(Feed):
    def __init__(self) -> None:
        super().__init__()
        self._packed: deque[bytes] = deque(maxlen=KEPT_EVENTS)

    def publish(self, kind: str, /, **fields: object) -> None:
        super().publish(kind, **fields)
        self._packed.append(to_json(self._ring.pop()))

    def since(self, seq: int) -> list[Json]:
        wanted = self.last_seq - seq if seq <= self.last_seq else KEPT_EVENTS
        return [json.loads(each) for each in list(self._packed)[-wanted:]] if wanted else []

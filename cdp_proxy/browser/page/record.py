"""What the daemon remembers about a tab, across reconnects, for as long as the tab exists."""

import asyncio
from collections import deque
from dataclasses import dataclass, field
from time import monotonic

from cdp_proxy.browser.page.refs import Refs
from cdp_proxy.browser.policy.addresses import Confinement
from cdp_proxy.browser.policy.ownership import Ownership, TabEvent
from cdp_proxy.json_codec import Json

KEPT_DOWNLOADS = 200


@dataclass(eq=False)
class Download:
    guid: str
    url: str
    filename: str
    state: str = "inProgress"
    received: int = 0
    path: str | None = None
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    def as_json(self) -> Json:
        reply = {"url": self.url[:2000], "filename": self.filename, "state": self.state}
        return reply | {"bytes": self.received} | ({"path": self.path} if self.path else {})


@dataclass(eq=False)
class TabRecord:
    id: str
    _ownership: Ownership
    agent: str | None = None
    confinement: Confinement | None = None
    opener: "TabRecord | None" = None
    tab_target_id: str | None = None  # of the tab-type target, which alone says whether it is in front
    agent_input_until: int = 0  # seconds since the epoch; input after that is the person's
    active_calls: int = 0
    last_used: float = field(default_factory=monotonic)
    refs: Refs = field(default_factory=Refs)
    downloads: deque[Download] = field(default_factory=lambda: deque(maxlen=KEPT_DOWNLOADS))

    @property
    def ownership(self) -> Ownership:
        return self._ownership.under(self.opener.ownership) if self.opener else self._ownership

    @property
    def remote(self) -> bool:
        return self.confinement is not None

    def transition(self, event: TabEvent) -> bool:
        """Whether the event changed anything."""
        before, self._ownership = self._ownership, self._ownership.after(event)
        return self._ownership != before

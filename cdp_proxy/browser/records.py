"""What the daemon remembers about a tab, across reconnects, for as long as the tab exists."""

from collections import deque
from dataclasses import dataclass, field
from time import monotonic

from cdp_proxy.browser.addresses import Confinement
from cdp_proxy.browser.downloads import KEPT_DOWNLOADS, Download
from cdp_proxy.browser.refs import Refs


@dataclass(eq=False)
class TabRecord:
    managed: bool = False
    agent: str | None = None
    confinement: Confinement | None = None
    opener_id: str | None = None
    opener: "TabRecord | None" = None
    strip_id: str | None = None  # the id of the tab-type target, which alone says whether it is in front
    seen: bool = False  # the person has had it in front, so it may hold their work
    discarded: bool = False  # still to be closed, should the socket drop first
    handoff_pending: bool = False
    handed_over: bool = False
    active_calls: int = 0
    last_used: float = field(default_factory=monotonic)
    refs: Refs = field(default_factory=Refs)
    downloads: deque[Download] = field(default_factory=lambda: deque(maxlen=KEPT_DOWNLOADS))

    @property
    def with_person(self) -> bool:
        """Its pop-ups go with a tab: that is where "Sign in with…" asks for a password."""
        return self.handed_over or (self.opener is not None and self.opener.with_person)

    @property
    def disposable(self) -> bool:
        """Nothing of the person's can be in it."""
        return self.managed and not self.seen


Records = dict[str, TabRecord]

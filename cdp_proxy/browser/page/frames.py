"""A frame, its current document and an element in it."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from time import monotonic

from cdp_proxy.browser.policy.addresses import AddressPolicy
from cdp_proxy.connection.session import Session
from cdp_proxy.errors import Forbidden
from cdp_proxy.timeouts import NAVIGATION_START_TIMEOUT

Point = tuple[float, float]


class LoadState(IntEnum):
    COMMIT = 0
    INTERACTIVE = 1
    COMPLETE = 2


@dataclass(eq=False)
class Document:
    loader_id: str = ""
    load_state: LoadState = LoadState.COMMIT
    committed_at: float = field(default_factory=monotonic)
    site: str = ""
    unreachable: bool = False  # the browser's own error page
    status: int = 0
    headers: dict[str, str] = field(default_factory=dict)
    error_text: str = ""
    origin: str | None = None  # as the page last reported it
    context_id: int = 0
    scripts_id: str | None = None
    chunks: set[str] = field(default_factory=set)  # of our scripts, installed so far
    changes: int = 0
    unchanged_since: float | None = None  # since when it is known not to have changed
    input_receipt: str | None = None
    takes_input: bool = False
    registered_frames: set[str] = field(default_factory=set)
    installing: asyncio.Lock = field(default_factory=asyncio.Lock)


class Frame:
    def __init__(self, frame_id: str, session: Session, tree: Mapping[str, "Frame"], policy: AddressPolicy) -> None:
        """`tree` holds all frames of the tab, by id."""
        self.id, self.session, self.tree, self.policy = frame_id, session, tree, policy
        self.parent_id: str | None = None
        self.url = ""
        self.document = Document()
        self.navigations = 0  # begun, whatever came of them
        self.moves = 0  # changes of address, within a document too
        self.loading_since: float | None = None
        self.requested_at: float | None = None

    @property
    def parent(self) -> "Frame | None":
        return self.tree.get(self.parent_id) if self.parent_id else None

    @property
    def detached(self) -> bool:
        return self.tree.get(self.id) is not self

    @property
    def children(self) -> list["Frame"]:
        return [frame for frame in self.tree.values() if frame.parent_id == self.id]

    @property
    def cross_process(self) -> bool:
        return (parent := self.parent) is not None and parent.session is not self.session

    @property
    def navigating(self) -> bool:
        """Another document is on its way. Commands to this one wait until it arrives."""
        if self.requested_at is not None and monotonic() - self.requested_at < NAVIGATION_START_TIMEOUT:
            return True
        return self.loading_since is not None

    @property
    def refusal(self) -> str | None:
        own = self.policy.refusal(self.url) if self.url else None
        return own or ((parent := self.parent) and parent.refusal) or None

    @property
    def usable(self) -> bool:
        return self.refusal is None

    def require_usable(self) -> None:
        if refusal := self.refusal:
            raise Forbidden(refusal, next="Navigate the tab elsewhere, or close it.")


@dataclass(frozen=True)
class Element:
    frame: Frame
    id: int  # given by the page script, for the life of the document

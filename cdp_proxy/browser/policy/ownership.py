"""Whose a tab is, what changes that, and what each state permits. Everything else asks here."""

from enum import Enum, auto
from typing import NamedTuple


class Owner(Enum):
    AGENT = auto()  # an agent opened it, and nothing of the person's can be in it
    CLOSING = auto()  # likewise, and it is still to be closed should the socket drop first
    SHARED = auto()  # an agent opened it, but the person has had it in front, so it may hold their work
    PERSON = auto()


class Loan(Enum):
    NONE = auto()
    REQUESTED = auto()  # a hand-off waits for the person
    LENT = auto()  # the person has the tab until the hand-off ends


class TabEvent(Enum):
    SEEN = auto()  # it was the front tab of its window, or had the person's input
    DISCARDED = auto()
    RECONNECTED = auto()  # a close that was under way may never have arrived
    HANDOFF_REQUESTED = auto()
    HANDOFF_TAKEN = auto()
    HANDOFF_ENDED = auto()


_NEXT_OWNER = {
    (Owner.AGENT, TabEvent.SEEN): Owner.SHARED,
    (Owner.AGENT, TabEvent.DISCARDED): Owner.CLOSING,
    (Owner.CLOSING, TabEvent.RECONNECTED): Owner.AGENT,
}
_NEXT_LOAN = {
    (Loan.NONE, TabEvent.HANDOFF_REQUESTED): Loan.REQUESTED,
    (Loan.REQUESTED, TabEvent.HANDOFF_TAKEN): Loan.LENT,
    (Loan.REQUESTED, TabEvent.HANDOFF_ENDED): Loan.NONE,
    (Loan.LENT, TabEvent.HANDOFF_ENDED): Loan.NONE,
}


class Ownership(NamedTuple):
    owner: Owner
    loan: Loan = Loan.NONE

    def after(self, event: TabEvent) -> "Ownership":
        owner, loan = self
        return Ownership(_NEXT_OWNER.get((owner, event), owner), _NEXT_LOAN.get((loan, event), loan))

    def under(self, opener: "Ownership") -> "Ownership":
        """A pop-up is lent with its opener: that is where "Sign in with…" asks for a password."""
        return Ownership(self.owner, Loan.LENT) if opener.loan is Loan.LENT else self

    def of_popup(self, during_action: bool) -> "Ownership | None":
        """Of a tab that this one has just opened. None if that is no business of ours."""
        by_agent = self.agent_opens_popups(during_action)
        if self.managed:
            return Ownership(Owner.AGENT if by_agent else Owner.SHARED)
        return Ownership(Owner.PERSON) if by_agent or not self.may_use else None

    def agent_opens_popups(self, during_action: bool) -> bool:
        """Whether a pop-up or a file chooser that opens now is an agent's doing, and not the person's."""
        return self.may_use and (self.disposable or during_action)

    @property
    def managed(self) -> bool:
        """It is listed as an agent's, counts towards the limit, and always behaves as if in front."""
        return self.owner is not Owner.PERSON

    @property
    def disposable(self) -> bool:
        """It may be closed without asking, and silenced: prompts muted, stuck scripts stopped."""
        return self.owner in (Owner.AGENT, Owner.CLOSING)

    @property
    def may_use(self) -> bool:
        """Agents may act on it and look at it."""
        return self.loan is not Loan.LENT

    @property
    def may_expire(self) -> bool:
        """When idle, it may be closed if disposable, and otherwise detached from."""
        return self.loan is Loan.NONE

    @property
    def needs_watching(self) -> bool:
        """It would matter if the person brought it to the front."""
        return self.disposable or self.loan is not Loan.NONE

"""Properties of whose a tab is, over seeded histories of a tab and its pop-ups."""

import itertools
import random
import re

import pytest

from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.policy.ownership import Loan, Owner, Ownership, TabEvent

pytestmark = pytest.mark.pure

STATES = [Ownership(*each) for each in itertools.product(Owner, Loan)]


def histories(count=2000):
    """Yields, after each event, the tab and all that has happened to it."""
    chance = random.Random(1)
    for _ in range(count):
        opened_by = chance.choice([Owner.AGENT, Owner.PERSON])
        tab, events = TabRecord("tab", Ownership(opened_by)), []
        for event in chance.choices(list(TabEvent), k=chance.randrange(12)):
            before = tab.ownership
            assert tab.transition(event) == (tab.ownership != before)
            events.append(event)
            yield opened_by, events, tab


def test_only_an_agents_tab_that_the_person_has_not_seen_is_disposable():
    for opened_by, events, tab in histories():
        # A tab that is being closed can come to the front as its neighbours go, which does not count.
        letters = "".join(each.name[0] for each in events if not each.name.startswith("HANDOFF"))
        seen = "S" in re.sub("D[^R]*", "", letters)
        closing = not seen and "D" in letters.rpartition("R")[2]
        assert tab.ownership.managed == (opened_by is Owner.AGENT)
        assert tab.ownership.disposable == (opened_by is Owner.AGENT and not seen)
        assert (tab.ownership.owner is Owner.CLOSING) == (opened_by is Owner.AGENT and closing)


def test_agents_are_locked_out_exactly_while_the_person_has_taken_a_requested_handoff():
    for _, events, tab in histories():
        current = list(itertools.takewhile(lambda each: each is not TabEvent.HANDOFF_ENDED, reversed(events)))[::-1]
        requested = TabEvent.HANDOFF_REQUESTED in current
        taken = requested and TabEvent.HANDOFF_TAKEN in current[current.index(TabEvent.HANDOFF_REQUESTED) :]
        assert tab.ownership.may_use == (not taken)
        assert tab.ownership.may_expire == (not requested)


def test_popups_are_lent_and_given_back_with_their_opener():
    for _, _, tab in histories(300):
        popup = TabRecord("popup", Ownership(Owner.AGENT), opener=tab)
        nested = TabRecord("nested", Ownership(Owner.AGENT), opener=popup)
        assert popup.ownership.may_use == nested.ownership.may_use == tab.ownership.may_use


@pytest.mark.parametrize("state", STATES, ids=lambda state: f"{state.owner.name}-{state.loan.name}")
def test_a_popup_is_disposable_only_if_an_agent_caused_it_in_an_agents_tab(state):
    for during_action in (False, True):
        popup = state.of_popup(during_action)
        by_agent = state.loan is not Loan.LENT and (during_action or state.owner in (Owner.AGENT, Owner.CLOSING))
        assert bool(popup and popup.disposable) == (by_agent and state.owner is not Owner.PERSON)
        assert (popup is None) == (state.owner is Owner.PERSON and state.loan is not Loan.LENT and not during_action)


def test_a_tab_is_watched_whenever_bringing_it_to_the_front_would_change_it():
    for state in STATES:
        assert state.needs_watching or state.after(TabEvent.SEEN).after(TabEvent.HANDOFF_TAKEN) == state

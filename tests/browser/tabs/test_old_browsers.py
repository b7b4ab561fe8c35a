"""A browser before 150 does not say which tab is in front, so only the fake socket can show what happens then."""

import pytest

from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.policy.ownership import Owner, Ownership
from cdp_proxy.browser.tabs.browser import Browser
from cdp_proxy.browser.tabs.idle import close_agent_tabs, sweep_idle_tabs
from cdp_proxy.concurrency import completes_within

pytestmark = pytest.mark.pure


@pytest.mark.parametrize("clean_up", [close_agent_tabs, lambda browser: sweep_idle_tabs(browser, 0.01)])
@pytest.mark.parametrize(("said", "closed"), [({"embedderData": {"tabActive": False}}, True), ({}, False)])
async def test_a_clean_up_closes_a_tab_only_if_it_is_known_not_to_be_in_front(wire, clean_up, said, closed):
    connection, socket = wire
    browser = Browser(connection, 3456, {}, profile=None)

    def answer(command):
        socket.receive(id=command["id"], result={"targetInfos": [{"targetId": "tab", **said}]})
        if command["method"] == "Target.closeTarget":
            socket.receive(method="Target.targetDestroyed", params={"targetId": "page"})

    socket.on_command = lambda command: connection.loop.call_soon(answer, command)
    for kind in ("tab", "page"):
        socket.receive(method="Target.targetCreated", params={"targetInfo": {"type": kind, "targetId": kind}})
    browser.remember(TabRecord("page", Ownership(Owner.AGENT), last_used=0))
    await completes_within(0.2, clean_up(browser))
    connection.close()
    assert any(command["method"] == "Target.closeTarget" for command in socket.sent) == closed

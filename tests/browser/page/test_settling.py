"""What the settling engine waits for, with the browser's events played on a fake socket."""

import asyncio
from time import monotonic

import pytest

from cdp_proxy.browser.page.frames import LoadState
from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.page.settling import AFTER_ACTION, BEFORE_READING, Settler
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.browser.policy.addresses import AddressPolicy
from cdp_proxy.browser.policy.ownership import Owner, Ownership

pytestmark = pytest.mark.pure

BRIEF = AFTER_ACTION._replace(busy_timeout=0.1, request_timeout=60, total_timeout=60)
CONTEXT = 7


class Page:
    """A loaded page with one frame, whose scripts answer that it has set no timer."""

    def __init__(self, connection, socket):
        self._socket, self.script_calls = socket, 0
        socket.on_command = lambda command: connection.loop.call_soon(self._answer, command)
        record = TabRecord("main", Ownership(Owner.AGENT))
        self.tab = Tab(connection.session("s"), record, AddressPolicy(frozenset()))
        self.document = self.tab.frames.main.document
        self.document.load_state = LoadState.COMPLETE
        self.emit("Page.frameAttached", frameId="child", parentFrameId="main")

    def _answer(self, command):
        self.script_calls += command["method"] == "Runtime.callFunctionOn"
        value = {"objectId": "scripts", "value": {"timers": 0, "revealing": False}}
        self._socket.receive(sessionId="s", id=command["id"], result={"executionContextId": CONTEXT, "result": value})

    def emit(self, method, **params):
        self._socket.receive(sessionId="s", method=method, params=params)

    def request(self, name):
        self.emit("Network.requestWillBeSent", requestId=name, type="Fetch", loaderId="l", frameId="main")

    def change(self):
        self.emit("Runtime.bindingCalled", name="signalDaemon", executionContextId=CONTEXT, payload="changed")

    def act(self, policy=BRIEF):
        settler = Settler(self.tab, policy)
        settler.before_action(timers=0)
        return asyncio.create_task(settler.settle())


@pytest.fixture
async def page(wire):
    return Page(*wire)


async def is_still_waiting(task):
    await asyncio.wait([task], timeout=2 * BRIEF.busy_timeout)
    return not task.done()


async def test_an_action_waits_for_its_own_request_and_not_for_an_older_one(page):
    page.request("older")
    await asyncio.sleep(0.02)  # a tick of the coarsest clock
    settling = page.act()
    page.request("own")
    assert await is_still_waiting(settling)
    page.emit("Network.loadingFinished", requestId="own")
    await asyncio.wait_for(settling, 20)


async def test_a_frame_that_loads_slowly_still_gets_its_quiet_period(page):
    settling = page.act()
    page.emit("Page.frameStartedNavigating", frameId="child", navigationType="differentDocument")
    assert await is_still_waiting(settling)
    page.emit("Page.frameStoppedLoading", frameId="child")
    loaded = monotonic()
    await settling
    assert monotonic() - loaded >= BRIEF.quiet


async def test_a_page_that_never_rests_is_waited_for_but_only_so_long(page):
    began, settling = monotonic(), page.act(BRIEF._replace(quiet=60))
    while not (await asyncio.wait([settling], timeout=0.005))[0]:
        page.change()
    assert monotonic() - began >= BRIEF.busy_timeout and page.script_calls > 1


async def test_an_old_document_is_read_once_and_asked_nothing(page):
    page.document.committed_at -= 60
    page.request("long poll")
    reads = []

    async def read():
        reads.append("content")
        return len(reads)

    assert await Settler(page.tab, BEFORE_READING).read_when_settled(read) == 1
    assert page.script_calls == 0


async def test_a_new_document_that_changes_during_a_read_is_read_again(page):
    reads = []

    async def read():
        reads.append("content")
        if len(reads) == 1:
            page.change()
        return len(reads)

    assert await Settler(page.tab, BEFORE_READING).read_when_settled(read) == 2

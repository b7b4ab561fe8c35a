"""Commands, replies and events on a fake socket, in orders that a browser cannot be made to produce."""

import pytest

from cdp_proxy.errors import BrowserUnavailable, CommandRefused, DialogOpen, TabClosed

pytestmark = pytest.mark.pure


async def test_replies_in_any_order_reach_their_own_commands(wire):
    connection, socket = wire
    tab = connection.session("tab")
    first, second, abandoned = tab.send("A.first"), connection.root.send("A.second"), tab.send("A.third")
    abandoned.cancel()
    socket.answer(2, result={})
    socket.answer(1, error={"code": -1, "message": "No such thing"})
    socket.answer(0, result={"n": 1})
    assert await first == {"n": 1}
    with pytest.raises(CommandRefused, match="No such thing"):
        await second
    assert not tab.pending and not connection.root.pending


async def test_a_blocked_session_fails_at_once_but_lets_the_cure_through(wire):
    connection, socket = wire
    tab = connection.session("tab")
    pending = tab.send("A.before")
    tab.block(DialogOpen("open"))
    for command in (pending, tab.send("A.after")):
        with pytest.raises(DialogOpen):
            await command
    cure = tab.send_unblocked("A.cure")
    assert [each["method"] for each in socket.sent] == ["A.before", "A.cure"]
    socket.answer(1, result={})
    assert await cure == {}


async def test_a_closed_session_fails_its_own_commands_and_a_lost_socket_all(wire):
    connection, socket = wire
    one, other = (connection.session(name).send("A.b") for name in ("one", "other"))
    connection.sessions["one"].close(TabClosed("closed"))
    assert isinstance(one.exception(), TabClosed) and not other.done()
    socket.drop()
    for command in (other, connection.session("late").send("A.b")):
        assert isinstance(command.exception(), BrowserUnavailable)


async def test_a_listener_that_fails_ends_nothing(wire, caplog):
    connection, socket = wire
    connection.root.on("A.event", lambda event: event["missing"])
    command = connection.root.send("A.b")
    socket.receive(method="A.event", params={})
    socket.answer(0, result={})
    assert await command == {} and "was not handled" in caplog.text

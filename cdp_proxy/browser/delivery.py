"""Sends real input, and makes sure that the page got it."""

import asyncio
import contextlib
from collections.abc import Iterator, Sequence

from cdp_proxy.browser.frames import Frame
from cdp_proxy.browser.tab import Tab
from cdp_proxy.browser.waiting import within
from cdp_proxy.connection.link import Json, Session
from cdp_proxy.errors import CommandRefused, DialogOpen, DocumentGone, NotActionable, TabClosed

Command = tuple[str, Json]
_REPORT_PATIENCE = 1.0


async def ready_for_input(tab: Tab, frame: Frame) -> None:
    """A document that has not painted yet acknowledges input and drops it. A screenshot forces the paint."""
    document = frame.document
    if document.takes_input:
        return
    if not all([await each.call("hasPainted") for each in {frame, tab.frames.main}]):
        async with tab.capture_lock:
            with contextlib.suppress(CommandRefused):
                await tab.session.send("Page.captureScreenshot", format="jpeg", quality=1)
    document.takes_input = True


async def send_input(tab: Tab, session: Session, commands: Sequence[Command]) -> bool:
    """False if the page answered it with a dialog or by going away, which shows that it arrived."""
    tab.check()
    if session.obstacle:
        raise session.obstacle.copy()
    try:
        await asyncio.gather(*(session.send(method, **params) for method, params in commands))
    except (DialogOpen, TabClosed, DocumentGone):
        return False
    return True


async def deliver(tab: Tab, frame: Frame, commands: Sequence[Command], witnessed: bool = True) -> bool:
    """Sends input to a frame that has a witness. False if it missed its element, and was withheld."""
    document, navigations = frame.document, frame.navigations
    document.input_report = None
    if not await send_input(tab, frame.session, commands) or not witnessed:
        return True

    def known() -> bool:
        left = frame.document is not document or frame.navigations != navigations
        return bool(document.input_report or left or frame.session.obstacle)

    if not known() and not await within(_REPORT_PATIENCE, tab.pulse.until(known)):
        with contextlib.suppress(DialogOpen, TabClosed, DocumentGone):
            await frame.call("dismissWitness")  # a busy page has spoken by the time it answers
        if not known():
            document.takes_input = False
            raise NotActionable(
                "The input was sent, but was not seen to reach the page.",
                next="Look at the page before you retry.",
            )
    return document.input_report != "missed"


@contextlib.contextmanager
def witness_in(frame: Frame) -> Iterator[None]:
    """Whatever happens, no witness is left to interfere with the person's own input."""
    try:
        yield
    finally:
        frame.tell("dismissWitness")

"""Sends real input, and makes sure that the page got it."""

import asyncio
import contextlib
import math
from collections.abc import Iterator, Sequence
from time import time

from cdp_proxy.browser.page.frames import Frame
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.concurrency import completes_within
from cdp_proxy.connection.session import Session
from cdp_proxy.errors import CommandRefused, DialogOpen, DocumentGone, NotActionable, TabClosed
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import INPUT_RECEIPT_TIMEOUT

Command = tuple[str, Json]
_INPUT_TRAVEL = 0.5  # seconds, at most, until the browser has stamped it


async def ready_for_input(tab: Tab, frame: Frame) -> None:
    """A document that has not painted yet acknowledges input and drops it. A screenshot forces the paint."""
    document = frame.document
    if document.takes_input:
        return
    if not all([await scripts.has_painted(each) for each in {frame, tab.frames.main}]):
        async with tab.capture_lock:
            with contextlib.suppress(CommandRefused):
                await tab.session.send("Page.captureScreenshot", format="jpeg", quality=1)
    document.takes_input = True


async def send_input(tab: Tab, session: Session, commands: Sequence[Command]) -> bool:
    """False if the page answered it with a dialog or by going away, which shows that it arrived."""
    tab.check()
    session.require_unblocked()
    tab.record.agent_input_until = math.ceil(time() + _INPUT_TRAVEL)
    try:
        await asyncio.gather(*(session.send(method, **params) for method, params in commands))
    except (DialogOpen, TabClosed, DocumentGone):
        return False
    return True


async def dispatch_confirmed(tab: Tab, frame: Frame, commands: Sequence[Command], confirmable: bool = True) -> bool:
    """Sends input to a frame that expects it. False if it missed its element, and was kept from the page."""
    document, navigations = frame.document, frame.navigations
    document.input_receipt = None
    if not await send_input(tab, frame.session, commands) or not confirmable:
        return True

    def known() -> bool:
        left = frame.document is not document or frame.navigations != navigations
        return bool(document.input_receipt or left or frame.session.blocked_by)

    if not known() and not await completes_within(INPUT_RECEIPT_TIMEOUT, tab.updates.until(known)):
        with contextlib.suppress(DialogOpen, TabClosed, DocumentGone):
            await scripts.has_painted(frame)  # a busy page has spoken by the time it answers
        if not known():
            document.takes_input = False
            raise NotActionable(
                "The input was sent, but was not seen to reach the page.", next="Look at the page before you retry."
            )
    return document.input_receipt != "missed"


@contextlib.contextmanager
def input_receipt(frame: Frame) -> Iterator[None]:
    """Whatever happens, nothing is left listening that could interfere with the person's own input."""
    try:
        yield
    finally:
        scripts.stop_expecting_input(frame)

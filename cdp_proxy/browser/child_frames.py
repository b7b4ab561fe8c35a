"""Asks child frames without letting one that is hung, crashed or navigating hold up the rest."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import TypeVar
from weakref import WeakSet

from cdp_proxy.browser.frames import Document, Frame
from cdp_proxy.browser.waiting import within
from cdp_proxy.errors import CommandRefused, DocumentGone, TabClosed, TabCrashed

_PATIENCE = 1.0
_PATIENCE_AFTER_SILENCE = 0.1
_PATIENCE_FOR_WORK = 10.0
_silent: WeakSet[Document] = WeakSet()

T = TypeVar("T")


async def ask_child(frame: Frame, question: Callable[[Frame], Awaitable[T]]) -> T | None:
    """None when the frame may not be entered or does not answer."""
    if not frame.usable:
        return None
    document = frame.document
    with contextlib.suppress(TimeoutError, DocumentGone, CommandRefused, TabCrashed, TabClosed):
        # A trivial call tells a hung frame from a large one.
        patience = _PATIENCE_AFTER_SILENCE if document in _silent else _PATIENCE
        if not await within(patience, frame.call("visibleFrames", [])):
            _silent.add(document)
            return None
        _silent.discard(document)
        async with asyncio.timeout(_PATIENCE_FOR_WORK):
            return await question(frame)
    return None

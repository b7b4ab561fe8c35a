"""Working with child frames: which element holds each, and asking one that may be hung."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import TypeVar
from weakref import WeakSet

from cdp_proxy.browser.page.frames import Document, Frame
from cdp_proxy.browser.page.isolated_world import Handle, isolated_context
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.concurrency import completes_within
from cdp_proxy.errors import CommandRefused, DocumentGone, TabClosed, TabCrashed
from cdp_proxy.timeouts import FRAME_CALL_TIMEOUT, FRAME_PING_TIMEOUT, HUNG_FRAME_PING_TIMEOUT

_silent: WeakSet[Document] = WeakSet()

T = TypeVar("T")


async def ask_child(frame: Frame, question: Callable[[Frame], Awaitable[T]]) -> T | None:
    """None when the frame may not be entered or does not answer, so that it holds up no other."""
    if not frame.usable:
        return None
    document = frame.document
    with contextlib.suppress(TimeoutError, DocumentGone, CommandRefused, TabCrashed, TabClosed):
        timeout = HUNG_FRAME_PING_TIMEOUT if document in _silent else FRAME_PING_TIMEOUT
        if not await completes_within(timeout, scripts.visible_frames(frame, [])):
            _silent.add(document)
            return None
        _silent.discard(document)
        async with asyncio.timeout(FRAME_CALL_TIMEOUT):
            return await question(frame)
    return None


async def register_children(frame: Frame) -> None:
    """Tells this document's scripts which element holds which frame."""
    document = frame.document
    if fresh := [child for child in frame.children if child.id not in document.registered_frames]:
        context = await isolated_context(frame)
        await asyncio.gather(*(_register(frame, document, context, child.id) for child in fresh))


async def _register(frame: Frame, document: Document, context: int, child_id: str) -> None:
    try:
        owner = await frame.session.send("DOM.getFrameOwner", frameId=child_id)
        node = owner["backendNodeId"]
        resolved = await frame.session.send("DOM.resolveNode", backendNodeId=node, executionContextId=context)
    except CommandRefused:
        return  # removed meanwhile
    if object_id := resolved["object"].get("objectId"):
        await scripts.register_frame(frame, Handle(object_id), child_id)
        frame.session.post("Runtime.releaseObject", objectId=object_id)
        document.registered_frames.add(child_id)

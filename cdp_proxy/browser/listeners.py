"""Tells the page script which elements have mouse listeners, which an isolated world cannot see."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from cdp_proxy.browser.frames import Document, Frame, Handle, is_gone
from cdp_proxy.errors import CommandRefused, DocumentGone

_MOUSE_EVENTS = {"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"}
_NEW_NODES_AT_ONCE = 2000  # each costs a command; the rest are learned at the next look


@dataclass
class _Known:
    root: str
    nodes: set[int] = field(default_factory=set)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


_known: WeakKeyDictionary[Document, _Known] = WeakKeyDictionary()


async def note_listeners(frame: Frame) -> None:
    document = frame.document
    known = _known.get(document) or _known.setdefault(document, _Known(await frame.handle("ownDocument")))
    try:
        await _update(frame, document, known)
    except CommandRefused as error:
        _known.pop(document, None)
        if is_gone(error):
            raise DocumentGone("The page navigated during the call.") from None
        raise


async def _update(frame: Frame, document: Document, known: _Known) -> None:
    async with known.lock:
        # Without `pierce`, only the listeners of the calling world are reported.
        found = await frame.session.send(
            "DOMDebugger.getEventListeners", objectId=known.root, depth=-1, pierce=True
        )
        nodes = [each.get("backendNodeId") for each in found["listeners"] if each["type"] in _MOUSE_EVENTS]
        new = [node for node in dict.fromkeys(nodes) if node and node not in known.nodes][:_NEW_NODES_AT_ONCE]
        current = known.nodes.intersection(nodes).union(new)
        if current == known.nodes:
            return
        group = f"listeners {frame.id}"
        handles = await asyncio.gather(*(_resolve(frame, document, node, group) for node in new))
        await frame.call("noteListeners", list(current), new, *handles)
        known.nodes = current
        frame.session.post("Runtime.releaseObjectGroup", objectGroup=group)


async def _resolve(frame: Frame, document: Document, node: int, group: str) -> Handle | None:
    try:
        found = await frame.session.send(
            "DOM.resolveNode", backendNodeId=node, executionContextId=document.context_id, objectGroup=group
        )
    except CommandRefused:  # collected meanwhile
        return None
    return Handle(object_id) if (object_id := found["object"].get("objectId")) else None

"""Tells the page script which elements have mouse listeners, which an isolated world cannot see."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from cdp_proxy.browser.page.frames import Document, Frame
from cdp_proxy.browser.page.isolated_world import Handle, is_gone
from cdp_proxy.browser.page.scripts import scripts
from cdp_proxy.errors import CommandRefused, DocumentGone

_MOUSE_EVENTS = {"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"}
_NODES_AT_ONCE = 500  # each costs a command, and other tabs share the socket


@dataclass
class _Known:
    """Nodes are the debugger's backend node ids."""

    root: str = ""
    own: set[int] = field(default_factory=set)
    in_child_frames: set[int] = field(default_factory=set)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


_known: WeakKeyDictionary[Document, _Known] = WeakKeyDictionary()


async def note_listeners(frame: Frame) -> None:
    document = frame.document
    known = _known.setdefault(document, _Known())
    try:
        async with known.lock:
            await _update(frame, known)
    except CommandRefused as error:
        _known.pop(document, None)
        if is_gone(error) or frame.document is not document:
            raise DocumentGone() from None
        raise


async def _update(frame: Frame, known: _Known) -> None:
    session, group = frame.session, f"listeners {frame.id}"
    if not known.root:
        described = await session.send("DOM.describeNode", objectId=(await scripts.own_document(frame)).object_id)
        known.root = await _in_main_world(frame, described["node"]["backendNodeId"])
    nodes = await _listening_nodes(frame, known.root)
    if known.own == set(nodes) - known.in_child_frames:
        return
    # A node first touched from another frame's context keeps that frame's prototypes, which breaks the walk.
    children = [child for child in frame.children if child.session is session]
    known.in_child_frames = set().union(*await asyncio.gather(*(_nodes_of_child(each) for each in children)))
    own = [node for node in nodes if node not in known.in_child_frames]
    new = [node for node in own if node not in known.own]
    try:
        for start in range(0, len(new), _NODES_AT_ONCE):
            some = new[start : start + _NODES_AT_ONCE]
            handles = await asyncio.gather(*(_in_our_world(frame, node, group) for node in some))
            await scripts.learn_listener_keys(frame, some, *handles)
    finally:
        session.post("Runtime.releaseObjectGroup", objectGroup=group)
    await scripts.note_listeners(frame, own)
    known.own = set(own)


async def _listening_nodes(frame: Frame, root: str) -> list[int]:
    """`root` must be of the main world: piercing from an isolated one crashes the renderer."""
    found = await frame.session.send("DOMDebugger.getEventListeners", objectId=root, depth=-1, pierce=True)
    listeners = (each for each in found["listeners"] if each["type"] in _MOUSE_EVENTS)
    return list(dict.fromkeys(each["backendNodeId"] for each in listeners if "backendNodeId" in each))


async def _nodes_of_child(child: Frame) -> list[int]:
    try:
        owner = await child.session.send("DOM.getFrameOwner", frameId=child.id)
        root = await _in_main_world(child, owner["backendNodeId"])
        nodes = await _listening_nodes(child, root)
    except CommandRefused:  # removed meanwhile
        return []
    child.session.post("Runtime.releaseObject", objectId=root)
    return nodes


async def _in_main_world(frame: Frame, node: int) -> str:
    found = await frame.session.send("DOM.resolveNode", backendNodeId=node)
    if "objectId" not in found["object"]:
        raise DocumentGone()
    return str(found["object"]["objectId"])


async def _in_our_world(frame: Frame, node: int, group: str) -> Handle | None:
    context = frame.document.context_id
    try:
        found = await frame.session.send(
            "DOM.resolveNode", backendNodeId=node, executionContextId=context, objectGroup=group
        )
    except CommandRefused:  # collected meanwhile
        return None
    return Handle(object_id) if (object_id := found["object"].get("objectId")) else None

"""Calls our scripts in a document's isolated world, which the page cannot see. Use them through scripts.py."""

from dataclasses import dataclass
from time import monotonic
from typing import Any

from cdp_proxy.browser.page.bundle import CHUNKS_BY_FUNCTION, function_declaration
from cdp_proxy.browser.page.frames import Document, Frame
from cdp_proxy.errors import CommandRefused, DocumentGone, ScriptError
from cdp_proxy.json_codec import Json

WORLD = "cdp-proxy"
SIGNAL = "signalDaemon"
_GONE = ("context", "navigated", "Could not find object", "No frame")


@dataclass(frozen=True)
class Handle:
    """Stands for an object in the page."""

    object_id: str


def is_gone(error: CommandRefused) -> bool:
    return any(sign in error.message for sign in _GONE)


def describe_exception(details: Json) -> str:
    """The type and message of what a script threw, without the stack."""
    thrown = details.get("exception", {})
    if thrown.get("subtype") == "error":
        return str(thrown["description"]).split("\n    at ")[0]
    if "preview" in thrown:
        fields = ", ".join(f"{each['name']}: {each.get('value')}" for each in thrown["preview"]["properties"])
        return f"Uncaught {{{fields}}}"
    shown = thrown.get("description", thrown.get("value", thrown.get("type", "")))
    return f"Uncaught {'null' if shown is None else str(shown).lower() if isinstance(shown, bool) else shown}"


async def call_for_value(frame: Frame, function: str, *arguments: object) -> Any:
    return (await _call(frame, function, arguments, by_value=True)).get("value")


async def call_for_handle(frame: Frame, function: str, *arguments: object) -> Handle:
    result = await _call(frame, function, arguments, by_value=False)
    if "objectId" not in result:
        raise DocumentGone("The element is no longer in the page.")
    return Handle(result["objectId"])


def call_without_waiting(frame: Frame, function: str, *arguments: object) -> None:
    """Does nothing in a document that has never had our scripts."""
    if frame.document.scripts_id:
        frame.session.post("Runtime.callFunctionOn", **_command(frame.document, function, arguments))


async def isolated_context(frame: Frame) -> int:
    document = frame.document
    await _create_world(frame, document)
    return document.context_id


def _command(document: Document, function: str, arguments: tuple[object, ...]) -> Json:
    missing = [name for name in CHUNKS_BY_FUNCTION[function] if name not in document.chunks]
    values = [
        {"objectId": each.object_id} if isinstance(each, Handle) else {"value": each} for each in (function, *arguments)
    ]
    declaration = function_declaration(missing)
    return {"objectId": document.scripts_id, "functionDeclaration": declaration, "arguments": values}


async def _call(frame: Frame, function: str, arguments: tuple[object, ...], by_value: bool) -> Json:
    document = frame.document
    frame.require_usable()
    if document.scripts_id is None:
        await _create_world(frame, document)
    document.unchanged_since = document.unchanged_since or monotonic()  # every call watches for changes
    command = _command(document, function, arguments) | {"returnByValue": by_value, "awaitPromise": True}
    try:
        reply = await frame.session.send("Runtime.callFunctionOn", **command)
    except CommandRefused as error:
        if not is_gone(error):
            raise
        document.scripts_id = None
        document.changes = 0
        document.chunks.clear()
        document.registered_frames.clear()
        raise DocumentGone() from None
    if "exceptionDetails" in reply:
        raise ScriptError(f"{function} failed in the page: {describe_exception(reply['exceptionDetails'])}")
    document.chunks.update(CHUNKS_BY_FUNCTION[function])
    return dict(reply["result"])


async def _create_world(frame: Frame, document: Document) -> None:
    """Scripts are kept on an object, as its id, unlike a context's, never means something in a later document."""
    session = frame.session
    async with document.installing:
        if document.scripts_id is None:
            frame.require_usable()
            try:
                world = await session.send("Page.createIsolatedWorld", frameId=frame.id, worldName=WORLD)
                document.context_id = world["executionContextId"]
                session.post("Runtime.addBinding", name=SIGNAL, executionContextName=WORLD)
                reply = await session.send("Runtime.evaluate", expression="({})", contextId=document.context_id)
            except CommandRefused as error:
                raise DocumentGone() from error
            document.scripts_id = reply["result"]["objectId"]
        if frame.document is not document:
            raise DocumentGone()

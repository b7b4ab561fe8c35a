"""A frame, its current document, and calls to our scripts in that document's isolated world."""

import asyncio
from dataclasses import dataclass, field
from enum import IntEnum
from time import monotonic
from typing import TYPE_CHECKING, Any

from cdp_proxy.browser.bundle import caller, modules_needed
from cdp_proxy.connection.link import Json, Session
from cdp_proxy.errors import CommandRefused, DocumentGone, Forbidden, ScriptError

if TYPE_CHECKING:
    from cdp_proxy.browser.frame_tree import FrameTree

WORLD = "cdp-proxy"
SIGNAL = "signalDaemon"
_GONE = ("context", "navigated", "Could not find object", "No frame")
# A page's request to navigate can come to nothing (mailto:, an intercepted link) with no event to say so.
REQUEST_PATIENCE = 0.5


class Stage(IntEnum):
    COMMIT = 0
    INTERACTIVE = 1
    COMPLETE = 2


@dataclass(frozen=True)
class Handle:
    """An argument that stands for an object in the page."""

    object_id: str


@dataclass(eq=False)
class Document:
    loader_id: str = ""
    stage: Stage = Stage.COMMIT
    committed_at: float = field(default_factory=monotonic)
    site: str = ""
    unreachable: bool = False  # the browser's own error page
    status: int = 0
    headers: dict[str, str] = field(default_factory=dict)
    error_text: str = ""
    origin: str | None = None  # as the page last reported it
    context_id: int = 0
    scripts_id: str | None = None
    modules: set[str] = field(default_factory=set)
    changes: int = 0
    calm_since: float | None = None  # since when it is known not to have changed
    input_report: str | None = None
    takes_input: bool = False
    registered_frames: set[str] = field(default_factory=set)
    installing: asyncio.Lock = field(default_factory=asyncio.Lock)

    def lacks(self, function: str) -> tuple[str, ...]:
        return tuple(name for name in modules_needed(function) if name not in self.modules)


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


class Frame:
    def __init__(self, tree: "FrameTree", frame_id: str, parent_id: str | None, session: Session) -> None:
        self.tree = tree
        self.id = frame_id
        self.parent_id = parent_id
        self.session = session
        self.url = ""
        self.document = Document()
        self.navigations = 0  # begun, whatever came of them
        self.moves = 0  # changes of address, within a document too
        self.loading_since: float | None = None
        self.requested_at: float | None = None

    @property
    def parent(self) -> "Frame | None":
        return self.tree.get(self.parent_id) if self.parent_id else None

    @property
    def children(self) -> list["Frame"]:
        return [frame for frame in self.tree if frame.parent_id == self.id]

    @property
    def cross_process(self) -> bool:
        return (parent := self.parent) is not None and parent.session is not self.session

    @property
    def navigating(self) -> bool:
        """Another document is on its way. Commands to this one wait until it arrives."""
        if self.requested_at is not None and monotonic() - self.requested_at < REQUEST_PATIENCE:
            return True
        return self.loading_since is not None

    @property
    def refusal(self) -> str | None:
        own = self.tree.policy.refusal(self.url) if self.url else None
        return own or ((parent := self.parent) and parent.refusal) or None

    @property
    def usable(self) -> bool:
        return self.refusal is None

    def require_usable(self) -> None:
        if refusal := self.refusal:
            raise Forbidden(refusal, next="Navigate the tab elsewhere, or close it.")

    async def call(self, function: str, *arguments: object) -> Any:
        """Runs a function exported from scripts/ and returns its value."""
        return (await self._invoke(function, arguments, by_value=True)).get("value")

    async def handle(self, function: str, *arguments: object) -> str:
        """Like `call`, but returns the id of the resulting object."""
        result = await self._invoke(function, arguments, by_value=False)
        if "objectId" not in result:
            raise DocumentGone("The element is no longer in the page.")
        return str(result["objectId"])

    def tell(self, function: str) -> None:
        """Runs a function without waiting, in a document that already has our scripts."""
        if scripts := self.document.scripts_id:
            self.session.post(
                "Runtime.callFunctionOn",
                objectId=scripts,
                functionDeclaration=caller(self.document.lacks(function)),
                arguments=[{"value": function}],
            )

    async def isolated_context(self) -> int:
        await self._scripts(self.document)
        return self.document.context_id

    async def register_children(self) -> None:
        """Tells this document's scripts which element holds which frame."""
        document = self.document
        if fresh := [child for child in self.children if child.id not in document.registered_frames]:
            await self._scripts(document)
            await asyncio.gather(*(self._register(document, child.id) for child in fresh))

    async def _register(self, document: Document, child_id: str) -> None:
        try:
            owner = await self.session.send("DOM.getFrameOwner", frameId=child_id)
            resolved = await self.session.send(
                "DOM.resolveNode",
                backendNodeId=owner["backendNodeId"],
                executionContextId=document.context_id,
            )
        except CommandRefused:
            return  # removed meanwhile
        if object_id := resolved["object"].get("objectId"):
            await self.call("registerFrame", Handle(object_id), child_id)
            self.session.post("Runtime.releaseObject", objectId=object_id)
            document.registered_frames.add(child_id)

    async def _invoke(self, function: str, arguments: tuple[object, ...], by_value: bool) -> Json:
        document = self.document
        values = [
            {"objectId": each.object_id} if isinstance(each, Handle) else {"value": each}
            for each in (function, *arguments)
        ]
        self.require_usable()
        scripts = document.scripts_id or await self._scripts(document)
        missing = document.lacks(function)
        document.calm_since = document.calm_since or monotonic()  # every call sets the watch for changes
        try:
            reply = await self.session.send(
                "Runtime.callFunctionOn",
                objectId=scripts,
                functionDeclaration=caller(missing),
                arguments=values,
                returnByValue=by_value,
                awaitPromise=True,
            )
        except CommandRefused as error:
            if not is_gone(error):
                raise
            document.scripts_id = None
            document.changes = 0
            document.modules.clear()
            document.registered_frames.clear()
            raise DocumentGone("The page navigated during the call.") from None
        if "exceptionDetails" in reply:
            raise ScriptError(
                f"{function} failed in the page: {describe_exception(reply['exceptionDetails'])}"
            )
        document.modules.update(missing)
        return dict(reply["result"])

    async def _scripts(self, document: Document) -> str:
        """An object id, unlike a context id, can never come to mean something in a later document."""
        async with document.installing:
            if document.scripts_id is None:
                self.require_usable()
                try:
                    world = await self.session.send(
                        "Page.createIsolatedWorld", frameId=self.id, worldName=WORLD
                    )
                    document.context_id = world["executionContextId"]
                    self.session.post("Runtime.addBinding", name=SIGNAL, executionContextName=WORLD)
                    reply = await self.session.send(
                        "Runtime.evaluate", expression="({})", contextId=document.context_id
                    )
                except CommandRefused as error:
                    raise DocumentGone("The page navigated during the call.") from error
                document.scripts_id = reply["result"]["objectId"]
            if self.document is not document or document.scripts_id is None:
                raise DocumentGone("The page navigated during the call.")
            return document.scripts_id

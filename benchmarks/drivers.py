"""One way to ask for an operation, whoever does it. `do` takes a batch step's names and acts on the newest tab."""

import base64
import json
from pathlib import Path
from typing import Any, Protocol

from benchmarks.peer import Peer
from cdp_proxy.operations.catalogue import OPERATIONS
from tests.support.daemon import Client

Json = dict[str, Any]


class Driver(Protocol):
    def supports(self, op: str) -> bool: ...
    def do(self, op: str, **arguments: Any) -> Any: ...
    def eval(self, expression: str) -> Any: ...


class HttpDriver:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.tabs: list[str] = []

    def supports(self, op: str) -> bool:
        return True

    def do(self, op: str, **arguments: Any) -> Any:
        if "target" in OPERATIONS[op].params.model_fields:
            arguments["target"] = self.tabs.pop() if op == "close" else self.tabs[-1]
        reply = self.send(op, arguments)
        if op == "new":
            self.tabs.append(reply["targetId"])
        return reply

    def eval(self, expression: str) -> Any:
        return self.do("eval", expression=expression).get("value")

    def send(self, op: str, arguments: Json) -> Any:
        operation, body = OPERATIONS[op], None
        if isinstance(operation.body, str):
            body = arguments.pop(operation.body, "")
        elif operation.body:
            body = {name: arguments.pop(name) for name in operation.body if name in arguments}
        return self.client.ok(operation.path, body, **arguments)


class BatchDriver(HttpDriver):
    """Each operation as a batch of one step."""

    def send(self, op: str, arguments: Json) -> Any:
        where = {"target": arguments.pop("target")} if "target" in arguments else {}
        (result,) = self.client.ok("/batch", [{"op": op, **arguments}], **where)["results"]
        return base64.b64decode(result["base64"]) if "base64" in result else result


class PeerDriver:
    def __init__(self, peer: Peer) -> None:
        self.peer, self.eval = peer, peer.eval
        self._commands = {
            # Its `tab new` returns while the page is still loading.
            "new": lambda url: peer.batch([["tab", "new", url], ["wait", "--load", "domcontentloaded"]]),
            "close": lambda: peer("tab", "close"),
            "navigate": lambda url: peer("open", url),
            "reload": lambda: peer("reload"),
            "back": lambda: peer("back"),
            "forward": lambda: peer("forward"),
            "eval": lambda expression: peer("eval", expression),
            "info": lambda: peer("get", "title"),
            "targets": lambda: peer("tab", "list"),
            "clickAt": lambda locator, **_: peer("click", locator),
            "clickXY": lambda x, y, **_: peer("batch", f"mouse move {x} {y}", "mouse down", "mouse up"),
            "hover": lambda locator, **_: peer("hover", locator),
            "drag": lambda to, **rest: peer("drag", rest["from"], to),
            "fill": lambda fields, **_: peer("fill", *fields.keys(), *fields.values()),
            "type": lambda text, **_: peer("keyboard", "type", text),
            "press": lambda keys, **_: peer("press", keys),
            "setFiles": lambda selector, files, **_: peer("upload", selector, *files),
            "scroll": lambda y, **_: peer("scroll", "down", y),
            "wait": lambda text: peer("wait", "--text", text),
            "read": lambda: peer("read"),
            "fetch": lambda url: peer.batch([["tab", "new"], ["open", url], ["read"], ["tab", "close"]]),
            "snapshot": lambda: peer("snapshot"),
            "logs": lambda: peer("console"),
            "requests": lambda: peer("network", "requests"),
            "dialog": lambda **_: peer("dialog", "accept"),
            "screenshot": lambda: self._saved("screenshot", "capture.png"),
            "pdf": lambda: self._saved("pdf", "capture.pdf"),
        }

    def supports(self, op: str) -> bool:
        return op in self._commands

    def do(self, op: str, **arguments: Any) -> Any:
        return self._commands[op](**arguments)

    def _saved(self, command: str, name: str) -> Path:
        self.peer(command, path := self.peer.home / name)
        return path


def as_text(reply: Any) -> str:
    return reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)


def as_bytes(reply: bytes | Path) -> bytes:
    """A file is removed, so that the next call has to write its own."""
    if isinstance(reply, bytes):
        return reply
    data = reply.read_bytes()
    reply.unlink()
    return data

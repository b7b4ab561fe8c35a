"""The floor: the fewest CDP commands that do each job correctly in a background tab, on a blocking socket."""

import base64
import itertools
import json
import socket
from collections.abc import Callable
from typing import Any

from websockets.client import ClientProtocol
from websockets.frames import Frame
from websockets.uri import parse_uri

from benchmarks.timing import require
from tests.support.chromium import Chromium

Json = dict[str, Any]
_SCREENCAST = {"format": "jpeg", "quality": 1, "maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1_000_000}


class Socket:
    """No thread and no event loop, either of which would raise the floor."""

    def __init__(self, browser: Chromium) -> None:
        self._socket = socket.create_connection(("127.0.0.1", browser.port), timeout=60)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._protocol = ClientProtocol(parse_uri(browser.ws_url), max_size=None)
        self._ids = itertools.count(1)
        self.inbox: list[Json] = []
        self._protocol.send_request(self._protocol.connect())
        self._flush()
        self._receive()

    def post(self, method: str, session: str | None = None, **params: object) -> int:
        message = {"id": next(self._ids), "method": method, "params": params}
        self._protocol.send_text(json.dumps(message | {"sessionId": session} if session else message).encode())
        self._flush()
        return message["id"]

    def send(self, method: str, session: str | None = None, **params: object) -> Json:
        self.inbox.clear()
        sent = self.post(method, session, **params)
        reply = self.until(lambda message: message.get("id") == sent)
        require("result" in reply, reply)
        return reply["result"]

    def until(self, wanted: Callable[[Json], object]) -> Json:
        """The first such message since the last `send` began."""
        while (found := next(filter(wanted, self.inbox), None)) is None:
            self._receive()
        return found

    def close(self) -> None:
        self._socket.close()

    def _flush(self) -> None:
        self._socket.sendall(b"".join(self._protocol.data_to_send()))

    def _receive(self) -> None:
        require(data := self._socket.recv(1 << 17), "the browser hung up")
        self._protocol.receive_data(data)
        self.inbox += [json.loads(each.data) for each in self._protocol.events_received() if isinstance(each, Frame)]


class RawDriver:
    """A driver like those of `drivers`, with a method for each operation that it knows."""

    def __init__(self, link: Socket) -> None:
        self._link = link
        self._tabs: list[tuple[str, str]] = []
        self._painting: set[str] = set()

    def supports(self, op: str) -> bool:
        return hasattr(self, f"_do_{op}")

    def do(self, op: str, **arguments: object) -> Any:
        return getattr(self, f"_do_{op}")(**arguments)

    def eval(self, expression: str) -> Any:
        reply = self._send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        require("exceptionDetails" not in reply, reply)
        return reply["result"].get("value")

    def _send(self, method: str, **params: object) -> Json:
        return self._link.send(method, self._tabs[-1][1], **params)

    def _post(self, method: str, **params: object) -> None:
        self._link.post(method, self._tabs[-1][1], **params)

    def _paint(self) -> None:
        """Once a tab, and never undone: a hidden tab takes input and gives pixels only while it paints."""
        if (target := self._tabs[-1][0]) not in self._painting:
            self._painting.add(target)
            self._post("Page.startScreencast", **_SCREENCAST)
            self._send("Page.captureScreenshot", format="jpeg", quality=1)

    def _centre(self, locator: str) -> Json:
        self._paint()
        return self.eval(
            f"{{ const box = document.querySelector({json.dumps(locator)}).getBoundingClientRect();"
            "({x: box.x + box.width / 2, y: box.y + box.height / 2}) }"
        )

    def _do_new(self, url: str) -> None:
        target = self._link.send("Target.createTarget", url="about:blank", background=True)["targetId"]
        self._tabs.append(
            (target, self._link.send("Target.attachToTarget", targetId=target, flatten=True)["sessionId"])
        )
        self._post("Page.enable")
        self._post("Page.setLifecycleEventsEnabled", enabled=True)
        # Awaited: navigating while these are on their way can crash the renderer.
        self._send("Emulation.setFocusEmulationEnabled", enabled=True)
        self._do_navigate(url, "DOMContentLoaded")

    def _do_navigate(self, url: str, stage: str = "load") -> None:
        wanted = {"name": stage, "loaderId": self._send("Page.navigate", url=url)["loaderId"]}
        self._link.until(lambda message: wanted.items() <= message.get("params", {}).items())

    def load_all(self, urls: list[str]) -> int:
        """Loads them in its open tabs at once, each taking the next when it is free. Returns how many loaded."""
        waiting, loading, loaded = list(urls), 0, 0
        free = [session for _, session in self._tabs]
        while waiting or loading:
            while free and waiting:
                self._link.post("Page.navigate", free.pop(), url=waiting.pop())
                loading += 1
            event = self._link.until(lambda message: message.get("method") == "Page.loadEventFired")
            del self._link.inbox[: self._link.inbox.index(event) + 1]
            free.append(event["sessionId"])
            loading, loaded = loading - 1, loaded + 1
        return loaded

    def _do_reload(self) -> None:
        self._send("Page.reload")
        self._link.until(lambda message: message.get("method") == "Page.loadEventFired")

    def _do_close(self) -> None:
        target, session = self._tabs.pop()
        self._link.send("Target.closeTarget", targetId=target)
        gone = ("Target.detachedFromTarget", session)
        self._link.until(lambda event: (event.get("method"), event.get("params", {}).get("sessionId")) == gone)

    def _do_eval(self, expression: str) -> Any:
        return self.eval(expression)

    def _do_info(self) -> Any:
        return self.eval("[document.title, location.href, document.readyState]")

    def _do_targets(self) -> Json:
        return self._link.send("Target.getTargets", filter=[{"type": "page"}])

    def _do_frames(self) -> Json:
        return self._send("Page.getFrameTree")

    def _do_click(self, locator: str, **_: object) -> None:
        self.eval(f"document.querySelector({json.dumps(locator)}).click()")

    def _do_clickAt(self, locator: str, **_: object) -> None:
        self._do_clickXY(**self._centre(locator))

    def _do_clickXY(self, x: float, y: float, **_: object) -> None:
        self._paint()
        self._post("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        self._post("Input.dispatchMouseEvent", type="mousePressed", x=x, y=y, button="left", clickCount=1)
        self._send("Input.dispatchMouseEvent", type="mouseReleased", x=x, y=y, button="left", clickCount=1)

    def _do_hover(self, locator: str, **_: object) -> None:
        self._send("Input.dispatchMouseEvent", type="mouseMoved", **self._centre(locator))

    def _do_fill(self, fields: dict[str, str], **_: object) -> None:
        for locator, text in fields.items():
            self.eval(f"{{ const it = document.querySelector({json.dumps(locator)}); it.focus(); it.select() }}")
            self._send("Input.insertText", text=text)

    def _do_type(self, text: str, **_: object) -> None:
        self._paint()
        for key in text:
            self._post("Input.dispatchKeyEvent", type="keyDown", key=key, text=key)
            self._send("Input.dispatchKeyEvent", type="keyUp", key=key)

    def _do_press(self, keys: str, **_: object) -> None:
        self._do_type(keys)

    def _do_scroll(self, y: int, **_: object) -> None:
        self.eval(f"scrollBy(0, {y})")

    def _do_screenshot(self) -> bytes:
        self._paint()
        return base64.b64decode(self._send("Page.captureScreenshot")["data"])

    def _do_pdf(self) -> bytes:
        return base64.b64decode(self._send("Page.printToPDF")["data"])

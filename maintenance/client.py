"""JSON requests to the daemon, on a bare socket: importing http.client would slow check-deps by half."""

import json
import socket
from typing import Any

from discovery.settings import Settings
from maintenance.errors import CommandError, NoAnswer, NotRunning, Refused

Health = dict[str, Any]

ANSWER_SECONDS = 5.0


class Client:
    def __init__(self, settings: Settings) -> None:
        self.port = settings.port
        self.url = f"http://localhost:{settings.port}"
        self._token = settings.token

    def health(self) -> Health | None:
        """None when no daemon is running."""
        try:
            health = self.request("/health")
        except NotRunning:
            return None
        except Refused as refusal:
            if refusal.code == "unauthorized":
                raise CommandError(
                    f"The daemon on port {self.port} wants a token that this command does not have.",
                    "Set CDP_PROXY_TOKEN to the value that the daemon was started with.",
                ) from None
            if refusal.code == "forbidden":
                raise
            raise self._stranger() from None
        if not (isinstance(health, dict) and health.get("status") == "ok" and "connected" in health):
            raise self._stranger()
        return health

    def connect_browser(self, timeout_ms: int) -> None:
        """Has the daemon connect. Giving up here leaves its handshake, and so the prompt, standing."""
        self.request(f"/targets?timeout={timeout_ms}", wait_ms=timeout_ms)

    def request(self, path: str, body: str | None = None, wait_ms: int = 0) -> Any:
        """A body, even an empty one, makes it a POST. `wait_ms` is how long the daemon itself may take."""
        payload = (body or "").encode()
        lines = [f"{'GET' if body is None else 'POST'} {path} HTTP/1.0", f"Host: 127.0.0.1:{self.port}"]
        if body is not None:
            lines += ["Content-Type: application/json", f"Content-Length: {len(payload)}"]
        if self._token:
            lines.append(f"Authorization: Bearer {self._token}")
        raw = self._exchange("\r\n".join([*lines, "", ""]).encode() + payload, wait_ms)
        head, _, content = raw.partition(b"\r\n\r\n")
        try:
            status, reply = int(head.split()[1]), json.loads(content)
            if status < 400:
                return reply
            raise Refused(reply["error"], reply.get("next", ""), status, reply.get("code", ""))
        except (ValueError, LookupError, TypeError):
            raise self._stranger() from None

    def _exchange(self, request: bytes, wait_ms: int) -> bytes:
        """HTTP/1.0 has no chunks, and its reply ends where the connection does."""
        reply = b""
        try:
            with socket.socket() as link:
                link.settimeout(ANSWER_SECONDS + wait_ms / 1000)
                link.connect(("127.0.0.1", self.port))
                link.sendall(request)
                with link.makefile("rb") as stream:
                    reply = stream.read()
        except TimeoutError:
            raise NoAnswer(
                f"The program on port {self.port} did not answer in time.",
                "Try again. If it is not cdp-proxy, set CDP_PROXY_PORT to a free port.",
            ) from None
        except ConnectionError:
            pass
        except OSError as error:
            raise CommandError(
                f"Port {self.port} cannot be reached: {error.strerror}.",
                "Run the command where connections to 127.0.0.1 are allowed.",
            ) from None
        if not reply:
            raise NotRunning(f"No daemon answers on port {self.port}.", "Run `cdp-proxy check-deps`.")
        return reply

    def _stranger(self) -> CommandError:
        return CommandError(
            f"Port {self.port} is held by a program that is not cdp-proxy.",
            "Stop that program, or set CDP_PROXY_PORT to a free port.",
        )

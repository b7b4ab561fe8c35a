"""The tests' client, sent two other ways: by a curl process, and over one kept-alive connection."""

import http.client
import json
import shutil
import socket
from urllib.parse import urlencode

from benchmarks.processes import run
from benchmarks.timing import require
from tests.support.daemon import Client, Reply


class _Carrier(Client):
    def __init__(self, destination: Client) -> None:
        super().__init__(destination.port, destination.prefix, destination.headers)

    def encode(self, path: str, body: object, query: dict[str, object]) -> tuple[str, bytes | None]:
        text = json.dumps(body) if isinstance(body, dict | list) else body
        address = self.prefix + path + ("?" + urlencode(query) if query else "")
        return address, None if text is None else text.encode()


def _reply(status: str | bytes, content_type: str, body: bytes) -> Reply:
    headers = http.client.HTTPMessage()
    headers["Content-Type"] = content_type
    return Reply(int(status), headers, body)


class Curl(_Carrier):
    """Counts its calls and what they print."""

    calls = characters = 0
    _program = shutil.which("curl")

    def request(self, path: str, body: object = None, **query: object) -> Reply:
        address, data = self.encode(path, body, query)
        command = [self._program, "-q", "-sS", "--noproxy", "*", "-w", "%{stderr}%{http_code} %{content_type}"]
        command += [word for name, value in self.headers.items() for word in ("-H", f"{name}: {value}")]
        command += [] if data is None else ["--data-binary", "@-"]
        code, out, err = run([*command, f"http://127.0.0.1:{self.port}{address}"], data or b"")
        require(code == 0, err)
        self.calls += 1
        self.characters += len(out.decode(errors="replace"))
        return _reply(*err.decode().split(" ", 1), out)


class KeptAlive(_Carrier):
    """As thin as the raw CDP client, so that the difference between the two is the daemon's."""

    def __init__(self, destination: Client) -> None:
        super().__init__(destination)
        self.socket = socket.create_connection(("127.0.0.1", self.port), timeout=120)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._stream = self.socket.makefile("rb")
        fields = {"Host": f"127.0.0.1:{self.port}", **self.headers}
        self._head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())

    def request(self, path: str, body: object = None, **query: object) -> Reply:
        self.socket.sendall(self.message(path, body, **query))
        return self.receive()

    def message(self, path: str, body: object = None, **query: object) -> bytes:
        address, data = self.encode(path, body, query)
        if data is None:
            return f"GET {address} HTTP/1.1\r\n{self._head}\r\n".encode()
        return f"POST {address} HTTP/1.1\r\n{self._head}Content-Length: {len(data)}\r\n\r\n".encode() + data

    def receive(self) -> Reply:
        first = self._stream.readline()
        require(first, "the connection was closed")
        length, content_type = None, ""
        while line := self._stream.readline().strip().lower():
            if line.startswith(b"content-length:"):
                length = int(line[15:])
            elif line.startswith(b"content-type:"):
                content_type = line[13:].strip().decode()
        return _reply(first[9:12], content_type, self._chunks() if length is None else self._stream.read(length))

    def _chunks(self) -> bytes:
        chunks = []
        while size := int(self._stream.readline(), 16):
            chunks.append(self._stream.read(size + 2)[:-2])
        self._stream.readline()
        return b"".join(chunks)

    def close(self) -> None:
        self._stream.close()
        self.socket.close()

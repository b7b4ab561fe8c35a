"""A web site on loopback whose pages each test makes for itself."""

import contextlib
import functools
import itertools
import threading
from dataclasses import dataclass
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Visit:
    method: str
    path: str
    headers: dict
    body: bytes


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        visit = Visit(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        route = site.routes.get(self.path.split("?")[0])
        if route is None:
            return super().do_GET() if site.directory else self.reply(404, {}, "<h1>Not found</h1>")
        site.visits.append(visit)
        return self.reply(*route(visit))

    do_POST = do_GET

    def reply(self, status, headers, body):
        """`body` is text, bytes, or an iterator of text that is sent as it comes."""
        self.send_response_only(status)
        if not any(name.lower() == "content-type" for name in headers):
            self.send_header("Content-Type", "text/html; charset=utf-8")
        for name, value in headers.items():
            self.send_header(name, value)
        if isinstance(body, str | bytes):
            body = [body.encode() if isinstance(body, str) else body]
            self.send_header("Content-Length", str(len(body[0])))
        else:
            self.send_header("Connection", "close")
        self.end_headers()
        for chunk in body:
            self.wfile.write(chunk.encode() if isinstance(chunk, str) else chunk)

    def handle(self):
        with contextlib.suppress(ConnectionError):  # browsers hang up when they please
            super().handle()

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class Site:
    """Test browsers send every `*.test` host here, so `host="b.test"` makes a cross-site page."""

    def __init__(self, directory=None):
        self.directory = directory
        self.routes = {}
        self.visits = []
        self._numbers = itertools.count()
        self._server = _Server(("127.0.0.1", 0), functools.partial(_Handler, directory=directory))
        self._server.site = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def url(self, path, host="a.test"):
        return f"http://{host}:{self.port}{path}"

    def route(self, respond, path=None, host="a.test"):
        """Serves `respond(visit) -> (status, headers, body)` and returns its URL."""
        path = path or f"/p{next(self._numbers)}"
        self.routes[path] = respond
        return self.url(path, host)

    def page(self, body, status=200, headers=None, path=None, host="a.test"):
        return self.route(lambda _: (status, headers or {}, body), path, host)

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

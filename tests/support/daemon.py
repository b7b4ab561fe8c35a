"""The daemon as a real process with a home folder of its own, and a client that speaks as curl does."""

import http.client
import json
import os
import socket
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from tests.support.processes import start_module
from tests.support.waiting import TIMEOUT, eventually


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def stop(process):
    process.terminate()
    try:
        process.wait(TIMEOUT)
    finally:
        process.kill()


def isolated_env(home, **settings):
    """An environment in which nothing of the real user's settings, logs or screen is found."""
    Path(home).mkdir(parents=True, exist_ok=True)
    # Without bytecode, each of the hundreds of processes that the tests start would compile the source anew.
    foreign = ("CDP_", "WEB_ACCESS_", "XDG_", "DISPLAY", "WAYLAND_", "PYTHONDONTWRITEBYTECODE")
    env = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    env["SSL_CERT_FILE"] = os.devnull  # no outside host is dialled, and loading the system's roots slows each start
    return {**env, "HOME": str(home), **{name: str(value) for name, value in settings.items()}}


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def value(self):
        """JSON, text or bytes, as the content type says."""
        kind = self.headers.get_content_type()
        if kind == "application/json":
            return self.json
        return self.text if kind.startswith("text/") or "json" in kind else self.body


class Client:
    def __init__(self, port, prefix="", headers=None):
        self.port, self.prefix, self.headers = port, prefix, headers or {}

    def request(self, path, body=None, *, method=None, headers=None, **query):
        """A body makes it a POST; a dict or list is sent as JSON. Keyword arguments are the query."""
        if isinstance(body, dict | list):
            body = json.dumps(body)
        if isinstance(body, str):
            body = body.encode()
        form = {} if body is None else {"Content-Type": "application/x-www-form-urlencoded"}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=8 * TIMEOUT)
        try:
            connection.request(
                method or ("GET" if body is None else "POST"),
                self.prefix + path + ("?" + urlencode(query) if query else ""),
                body,
                {**form, **self.headers, **(headers or {})},
            )
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def ok(self, path, body=None, **query):
        reply = self.request(path, body, **query)
        assert reply.status in (200, 202), f"{path}: {reply.status} {reply.text}"
        return reply.value

    def fails(self, code, path, body=None, **query):
        reply = self.request(path, body, **query)
        assert reply.status >= 400 and reply.json["code"] == code, f"{path}: {reply.status} {reply.body[:600]}"
        return reply.json

    def open(self, url="", **query):
        return Tab(self, self.ok("/new", url, **query)["targetId"])


class Tab:
    """A client bound to one target."""

    def __init__(self, client, target):
        self.client, self.id = client, target

    def request(self, path, body=None, **query):
        return self.client.request(path, body, target=self.id, **query)

    def ok(self, path, body=None, **query):
        return self.client.ok(path, body, target=self.id, **query)

    def fails(self, code, path, body=None, **query):
        return self.client.fails(code, path, body, target=self.id, **query)

    def eval(self, expression, **query):
        return self.ok("/eval", expression, **query).get("value")


class Daemon(Client):
    def __init__(self, home, chromium=None, arguments=(), module="cdp_proxy", **settings):
        token = settings.get("CDP_PROXY_TOKEN")
        port = settings.pop("CDP_PROXY_PORT", None) or free_port()
        super().__init__(port, headers={"Authorization": f"Bearer {token}"} if token else None)
        if chromium:
            settings["WEB_ACCESS_BROWSER"] = chromium.data_dir
        self.home = Path(home)
        self.env = isolated_env(home, CDP_PROXY_PORT=self.port, **settings)
        self.process = start_module(module, arguments, self.env)
        eventually(self._answers)

    def _answers(self):
        assert self.process.poll() is None, "the daemon exited"
        try:
            return self.request("/health").status == 200
        except ConnectionError:
            return False

    def close_agent_tabs(self):
        for tab in self.ok("/targets"):
            if tab["managed"]:
                self.request("/close", target=tab["targetId"])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        stop(self.process)

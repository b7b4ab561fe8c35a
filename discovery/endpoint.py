"""From a browser to the address of its debugging socket. Nothing here raises the browser's prompt."""

import errno
import http.client
import json
import socket
from contextlib import closing
from io import FileIO
from typing import NamedTuple
from urllib.parse import urlsplit

from discovery import values
from discovery.errors import BrowserOffline, DebuggingNotEnabled, PortFileUnreadable
from discovery.identity import Browser
from discovery.settings import BROWSER_KEY, BROWSER_PORT_KEY

PORT_FILE = "DevToolsActivePort"
DEFAULT_SOCKET_PATH = "/devtools/browser"
PROBE_SECONDS = 2


class Endpoint(NamedTuple):
    url: str
    port: int


class PipeEnds(NamedTuple):
    """Our ends of the debugging pipe of a browser that we started."""

    commands: FileIO
    replies: FileIO


def find_endpoint(browser: Browser, explicit_port: int | None) -> Endpoint:
    port, path = (explicit_port, None) if explicit_port else _read_port_file(browser)
    host = _listening_host(port)
    if host is None:
        named_by = BROWSER_PORT_KEY if explicit_port else f"its {PORT_FILE} file"
        raise BrowserOffline(
            f"{browser} is offline: nothing listens on port {port}, which {named_by} names.", how_to_enable(browser)
        )
    path = path or _ask_socket_path(browser, host, port)
    return Endpoint(f"ws://{f'[{host}]' if ':' in host else host}:{port}{path}", port)


def how_to_enable(browser: Browser) -> str:
    scheme = "edge" if "edge" in browser.label.lower() else "chrome"
    return (
        f"Start {browser.label}, open {scheme}://inspect/#remote-debugging in it, "
        "allow remote debugging there, and try again."
    )


def _read_port_file(browser: Browser) -> tuple[int, str]:
    file = browser.data_dir / PORT_FILE
    try:
        port, *rest = file.read_text(encoding="utf-8-sig").split()
        return values.port(port), rest[0] if rest and rest[0].startswith("/") else DEFAULT_SOCKET_PATH
    except FileNotFoundError:
        fault = f"it has no {PORT_FILE} file"
    except ValueError:
        fault = f"its {PORT_FILE} file names no port"
    except OSError as error:
        raise PortFileUnreadable(
            f"{file} is unreadable ({errno.errorcode.get(error.errno or 0)}: {error.strerror}), "
            "so it is not known whether remote debugging is on.",
            f"Grant access to that file, or set {BROWSER_PORT_KEY} beside {BROWSER_KEY} "
            "to the port that chrome://inspect/#remote-debugging shows.",
        ) from None
    raise DebuggingNotEnabled(f"Remote debugging is not enabled in {browser}: {fault}.", how_to_enable(browser))


def _listening_host(port: int) -> str | None:
    for host in ("127.0.0.1", "::1"):
        try:
            socket.create_connection((host, port), PROBE_SECONDS).close()
        except OSError:
            continue
        return host
    return None


def _ask_socket_path(browser: Browser, host: str, port: int) -> str:
    try:
        with closing(http.client.HTTPConnection(host, port, timeout=PROBE_SECONDS)) as connection:
            connection.request("GET", "/json/version")
            with connection.getresponse() as response:
                if response.status == 404:  # a browser in chrome://inspect mode serves no /json
                    return DEFAULT_SOCKET_PATH
                return urlsplit(str(json.load(response)["webSocketDebuggerUrl"])).path
    except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError):
        raise BrowserOffline(
            f"Port {port}, which {BROWSER_PORT_KEY} gives for {browser}, does not answer as a browser does.",
            f"Correct or remove {BROWSER_PORT_KEY}.",
        ) from None

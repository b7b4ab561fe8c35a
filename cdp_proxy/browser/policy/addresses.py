"""Addresses as people type them, and which of them an operation may touch."""

import functools
import ipaddress
import re
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlsplit

from cdp_proxy.errors import BadRequest

MAX_URL_LENGTH = 2 * 1024 * 1024  # Chromium's own limit
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_HOST_AND_PORT = re.compile(r"[^/:?#]+:\d+(?:[/?#]|$)")
_WRAPPERS = re.compile(r"^(?:view-source:|blob:|filesystem:)+", re.IGNORECASE)


class Confinement(Protocol):
    """Where the tabs of a remote caller may go."""

    def opening_refusal(self, url: str) -> str | None:
        """Why a caller may not name this address. Stricter than `refusal`, which allows what pages make."""

    def refusal(self, url: str) -> str | None:
        """Why an operation may not run at this address, going by its text."""

    async def request_refusal(self, url: str) -> str | None:
        """Why a page may not request this address. May look up the host."""


def is_loopback(host: str) -> bool:
    host = host.lower().rstrip(".")
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


@functools.lru_cache(maxsize=64)
def _host_and_port(start_of_url: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(_WRAPPERS.sub("", start_of_url))
        return parts.hostname or "", parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError:
        return "", None


def host_and_port(url: str) -> tuple[str, int | None]:
    """An empty host when the address has none, or is malformed."""
    return _host_and_port(url[:4096])


def complete_url(typed: str) -> str:
    """Gives a bare host its scheme. The rest goes to the browser untouched."""
    url = typed.strip()
    if not url:
        raise BadRequest("The body must be a URL.")
    if len(url) > MAX_URL_LENGTH:
        raise BadRequest(f"The URL is longer than the browser's limit of {MAX_URL_LENGTH} characters.")
    if "\n" in url and not url.startswith("data:"):
        raise BadRequest("The body holds several lines; this operation takes one URL.")
    if _SCHEME.match(url) and not _HOST_AND_PORT.match(url):
        if re.sub(r"\s", "", url[:64]).lower().startswith("javascript:"):
            raise BadRequest("A javascript: address is not a page.", next="Run scripts with POST /eval.")
        return url
    host, _ = host_and_port("//" + url)
    if not host or re.search(r"""[\s"'{}<>=]""", host):
        raise BadRequest(f"{url[:200]!r} is not a URL.", next="Send the address itself as the whole body.")
    return ("http://" if is_loopback(host) else "https://") + url


@dataclass(frozen=True)
class AddressPolicy:
    """A script in a page served from our port, or the debugging port, would be same-origin with that API."""

    own_ports: frozenset[int]
    confinement: Confinement | None = None

    def refusal(self, url: str) -> str | None:
        host, port = host_and_port(url)
        if port in self.own_ports and is_loopback(host):
            return f"Port {port} on this machine controls the browser; no operation runs in its pages."
        return self.confinement.refusal(url) if self.confinement else None

    def opening_refusal(self, url: str) -> str | None:
        return self.refusal(url) or (self.confinement.opening_refusal(url) if self.confinement else None)

"""Where the tabs of a remote caller may go: the web, but not this machine's own loopback."""

import asyncio
import contextlib
import ipaddress
import re
import socket
import threading
import unicodedata
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future
from time import monotonic
from typing import NamedTuple
from urllib.parse import unquote

from cdp_proxy.browser.policy.addresses import is_loopback
from cdp_proxy.timeouts import DNS_TIMEOUT
from discovery.values import DEFAULT_PORTS

Resolver = Callable[[str], Awaitable[list[str]]]

KEPT_NAMES = 512
KEPT_SECONDS = 30.0
# As browsers read it: any slashes after the scheme, a backslash for a slash, the host after the last @.
_WEB_ADDRESS = re.compile(
    r"(https?):[/\\]*(?:[^/\\?#]*@)?(\[[^/\\?#\]]*\]|[^/\\?#:@]+)(?::0*([0-9]{1,5})?)?(?:[/\\?#]|$)", re.IGNORECASE
)
_MADE_BY_A_PAGE = re.compile(r"about:(?:blank|srcdoc)(?:[?#]|$)|data:|blob:null/")
_ONLY_THE_WEB = "A remote caller may use only http and https addresses."
_MAX_LOOKUPS = 32


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int


def origin_of(url: str) -> Origin | None:
    """With the host as a browser would write it. None unless the address is http or https."""
    if not (parts := _WEB_ADDRESS.match(re.sub(r"[\t\r\n]", "", url))):
        return None
    scheme = parts[1].lower()
    host = unicodedata.normalize("NFKC", unquote(parts[2])).replace("。", ".").lower().strip("[]")
    with contextlib.suppress(OSError, ValueError):
        host = (
            str(ipaddress.IPv6Address(host))
            if ":" in host
            else socket.inet_ntoa(socket.inet_aton(host.removesuffix(".")))
        )
    return Origin(scheme, host, int(parts[3] or DEFAULT_PORTS[scheme]))


async def system_resolver(host: str) -> list[str]:
    """Empty for a name that has no address here. The browser may still reach it, through a proxy."""
    addresses: Future[list[str]] = Future()
    addresses.set_running_or_notify_cancel()

    def look_up() -> None:
        try:
            addresses.set_result([str(each[4][0]) for each in socket.getaddrinfo(host, None)])
        except (OSError, ValueError):
            addresses.set_result([])

    # Not in the loop's executor: slow names would fill it, and the daemon could not exit until they were done.
    threading.Thread(target=look_up, daemon=True).start()
    return await asyncio.wrap_future(addresses)


class RemoteConfinement:
    def __init__(self, allowed: Iterable[str], resolve: Resolver = system_resolver) -> None:
        self.allowed = frozenset(filter(None, map(origin_of, allowed)))
        self._resolve = resolve
        self._turns = asyncio.Semaphore(_MAX_LOOKUPS)
        self._names: dict[str, tuple[float, asyncio.Future[list[str]]]] = {}

    def opening_refusal(self, url: str) -> str | None:
        origin = origin_of(url)
        if origin is None:
            return None if url == "about:blank" else _ONLY_THE_WEB
        return _not_listed(origin) if is_loopback(origin.host) and origin not in self.allowed else None

    def refusal(self, url: str) -> str | None:
        return None if _MADE_BY_A_PAGE.match(url) else self.opening_refusal(url.removeprefix("blob:"))

    async def request_refusal(self, url: str) -> str | None:
        origin, refusal = origin_of(url), self.refusal(url)
        if refusal or origin is None or origin in self.allowed:
            return refusal
        lookup = self._look_up(origin.host)
        if not lookup.done():
            await asyncio.wait([lookup], timeout=DNS_TIMEOUT)
        if not lookup.done():
            return f"{origin.host[:200]} was not looked up in time, so it may be on that machine's loopback."
        return _not_listed(origin) if any(map(is_loopback, lookup.result())) else None

    def _look_up(self, host: str) -> asyncio.Future[list[str]]:
        """A page's many requests to one host share a look-up."""
        known = self._names.pop(host, None)
        if known is None or monotonic() - known[0] > KEPT_SECONDS:
            known = monotonic(), asyncio.create_task(self._resolve_in_turn(host))
        self._names[host] = known
        if len(self._names) > KEPT_NAMES:
            del self._names[next(iter(self._names))]
        return known[1]

    async def _resolve_in_turn(self, host: str) -> list[str]:
        async with self._turns:
            return await self._resolve(host)


def _not_listed(origin: Origin) -> str:
    return (
        f"{origin.host[:200]}, port {origin.port}, is on that machine's own loopback. "
        "A remote caller may use only the origins there that CDP_RELAY_ALLOW lists."
    )

"""Keeps web pages and other users away from a port that drives a logged-in browser."""

import hmac
import re
from weakref import WeakSet

from aiohttp import web

from cdp_proxy.errors import Forbidden, Unauthorized
from cdp_proxy.server import peers

_LOCAL_HOST = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_TYPED_INTO_ADDRESS_BAR = ("/", "/health")


def is_from_dashboard(request: web.BaseRequest) -> bool:
    """Only browsers send this header, and the dashboard is the only page of this origin."""
    return request.headers.get("Sec-Fetch-Site") == "same-origin"


class Guard:
    def __init__(self, token: str) -> None:
        self._token = token.encode()
        self._trusted: WeakSet[object] = WeakSet()

    def check(self, request: web.BaseRequest, public: bool) -> None:
        """`public` files need no token."""
        headers = request.headers
        host = _LOCAL_HOST.fullmatch(headers.get("Host", ""))
        if not host:
            raise Forbidden("The Host header must be localhost, 127.0.0.1 or [::1].")
        if (origin := headers.get("Origin")) is not None:
            named = _LOCAL_HOST.fullmatch(origin.removeprefix("http://"))
            if not named or named[1] != host[1]:
                raise Forbidden("Web pages may not call this port.")
        site = headers.get("Sec-Fetch-Site", "same-origin")
        if site != "same-origin" and not (site == "none" and request.path in _TYPED_INTO_ADDRESS_BAR):
            raise Forbidden("Web pages and the address bar may not call this port.")
        self._check_peer(request)
        if self._token and not public:
            scheme, _, given = headers.get("Authorization", "").partition(" ")
            given_bytes = given.strip().encode("utf-8", "surrogateescape")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given_bytes, self._token):
                raise Unauthorized("This daemon needs its token.", next="Send Authorization: Bearer $CDP_PROXY_TOKEN.")

    def _check_peer(self, request: web.BaseRequest) -> None:
        transport = request.transport
        if transport in self._trusted:
            return
        ours, theirs = request.get_extra_info("sockname"), request.get_extra_info("peername")
        if not (ours and theirs and peers.is_trusted(ours, theirs)):
            raise Forbidden("This daemon serves only the user who started it.")
        self._trusted.add(transport)

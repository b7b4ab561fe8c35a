"""`cdp-proxy relay`: the rendezvous, in the foreground."""

import argparse
import asyncio
import contextlib
import ipaddress
import logging
import ssl
import sys

from aiohttp import web
from aiohttp.http import HttpProcessingError

from cdp_proxy.errors import ProxyError
from cdp_proxy.relay.protocol.credentials import KeyFileError
from cdp_proxy.relay.server.app import make_app
from cdp_proxy.relay.server.hub import Hub
from cdp_proxy.relay.server.keys import Keys
from cdp_proxy.server.lifecycle import stop_on_signals
from discovery import values
from discovery.errors import DiscoveryError
from discovery.paths import state_dir
from discovery.settings import load_settings

_LAST_REPLIES = 0.2
_SOCKETS = 24_000


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="cdp-proxy relay", description="Lets an agent use the browsers of the machines that dial in."
    )
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (%(default)s)")
    parser.add_argument("--port", default=8080, type=_port, help="(%(default)s)")
    parser.add_argument("--tls-cert", metavar="FILE", help="the certificate chain, as PEM")
    parser.add_argument("--tls-key", metavar="FILE", help="its private key, as PEM")
    parser.add_argument(
        "--behind-tls-proxy", action="store_true", help="serve plain HTTP off loopback, to a proxy that adds TLS"
    )
    arguments = parser.parse_args()
    if bool(arguments.tls_cert) != bool(arguments.tls_key):
        parser.error("--tls-cert and --tls-key go together")
    if not (arguments.tls_cert or arguments.behind_tls_proxy or _only_loopback(arguments.host)):
        parser.error(
            "off loopback the keys would travel in the clear: give --tls-cert and --tls-key, or --behind-tls-proxy"
        )
    return arguments


def _port(text: str) -> int:
    try:
        return values.port(text)
    except ValueError as expected:
        raise argparse.ArgumentTypeError(f"expected {expected}") from None


def _only_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _tls(certificate: str, key: str) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key)
    except OSError as error:
        sys.exit(f"{certificate} and {key} are not a PEM certificate and its key: {error.strerror}.")
    return context


def _allow_many_sockets() -> None:
    """The usual soft limit, 256 or 1024, is less than a few hundred machines need."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _SOCKETS if hard == resource.RLIM_INFINITY else min(_SOCKETS, hard)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


async def _serve(host: str, port: int, tls: ssl.SSLContext | None, base: str, keys: Keys) -> None:
    hub, stopping = Hub(keys), asyncio.Event()
    app = make_app(hub, base)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=_LAST_REPLIES)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port, ssl_context=tls, backlog=1024).start()
        stop_on_signals(stopping)
        if admin_key := keys.make_admin_key_if_none():
            print(f"Admin key, shown only this once: {admin_key}")
        origin = f"{'https' if tls else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"
        print(f"The relay is listening on {origin}{base}; its dashboard is {origin}/", flush=True)
        await stopping.wait()
    finally:
        hub.clear("the relay is stopping")
        await runner.cleanup()


def main() -> int | str:
    arguments = _arguments()
    tls = _tls(arguments.tls_cert, arguments.tls_key) if arguments.tls_cert else None
    _allow_many_sockets()
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    try:
        settings = load_settings()
        keys = Keys(state_dir() / "relay-keys.json", settings.relay_admin_key)
        asyncio.run(_serve(arguments.host, arguments.port, tls, settings.relay_base, keys))
    except DiscoveryError as error:
        return f"{error.message}\n{error.next}"
    except (KeyFileError, ProxyError) as error:
        return str(error)
    except OSError as error:
        return f"The relay cannot start on {arguments.host}, port {arguments.port}: {error}."
    return 0


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp quotes a malformed request, which may hold a key; and callers hang up when they please."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))


if __name__ == "__main__":
    sys.exit(main())

"""`python -m cdp_proxy`: the daemon in the foreground."""

import argparse
import asyncio
import contextlib
import sys

from cdp_proxy.dispatch.service import Service
from cdp_proxy.server.lifecycle import PortTaken, healthy_instance_owns_port, serving
from discovery.errors import DiscoveryError
from discovery.settings import Settings, load_settings
from discovery.source import BrowserSource


async def _serve(settings: Settings, source: BrowserSource) -> None:
    service = Service(settings, source)
    async with serving(service), contextlib.AsyncExitStack() as extras:
        if settings.relay_url:
            from cdp_proxy.relay.client.dialer import dialing

            await extras.enter_async_context(dialing(service))
        print(f"cdp-proxy is listening on http://localhost:{settings.port}", flush=True)
        await service.stopping.wait()


def main() -> int | str:
    parser = argparse.ArgumentParser(prog="cdp-proxy serve")
    parser.add_argument("--browser")
    parser.add_argument("--launch", action="store_true")
    arguments = parser.parse_args()
    try:
        settings = load_settings()
        asyncio.run(_serve(settings, BrowserSource(arguments.browser, arguments.launch)))
    except DiscoveryError as error:
        return f"{error.message}\n{error.next}"
    except PortTaken as error:
        if not healthy_instance_owns_port(settings):
            return f"Port {settings.port} is in use by something else ({error}). Set CDP_PROXY_PORT to a free one."
        print(f"cdp-proxy is already running on port {settings.port}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

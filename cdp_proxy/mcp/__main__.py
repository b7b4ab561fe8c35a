"""`python -m cdp_proxy.mcp`: serves MCP on stdin and stdout until stdin closes."""

import argparse
import asyncio
import sys

from cdp_proxy.mcp.destination import Destination, local_daemon, relayed_machine
from discovery.errors import DiscoveryError
from discovery.settings import load_settings
from maintenance.daemon import Choice
from maintenance.errors import describe


def _destination() -> Destination:
    parser = argparse.ArgumentParser(prog="cdp-proxy mcp", description="Serves MCP over stdio.")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--browser", metavar="V", help="a user-data directory, or a name such as chrome")
    either.add_argument("--launch", action="store_true", help="use a private browser, with no set-up")
    either.add_argument("--url", help="a machine on a relay: BASE/instances/ID/api, with CDP_RELAY_ADMIN_KEY")
    options = parser.parse_args()
    if options.url is not None:
        return relayed_machine(load_settings(), options.url)
    return local_daemon(load_settings(), Choice(options.browser, options.launch))


def main() -> int | str:
    try:
        destination = _destination()
        from cdp_proxy.mcp.server import serve  # only now: the SDK takes a second to import

        asyncio.run(serve(destination))
    except DiscoveryError as error:
        return f"cdp-proxy mcp: {describe(error)}"
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())

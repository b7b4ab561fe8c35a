"""The commands that are programs of the daemon's package. This process becomes them."""

from argparse import Namespace
from importlib.util import find_spec

from discovery.identity import choose
from discovery.processes import replace_process
from discovery.settings import load_settings
from maintenance.daemon import Choice, module_command
from maintenance.errors import CommandError

MODULES = {"mcp": "cdp_proxy.mcp", "relay": "cdp_proxy.relay.server", "relay-key": "cdp_proxy.relay.client.machine_key"}


def run(options: Namespace) -> int:
    if options.command == "serve":
        if options.browser:
            choose(options.browser, load_settings())  # a flag, unlike a setting, cannot be mended later
        return replace_process(module_command("cdp_proxy", Choice(options.browser, options.launch).flags()))
    if options.command == "mcp" and find_spec("mcp") is None:
        raise CommandError(
            "`cdp-proxy mcp` needs the extra `mcp`, which is not installed.",
            'In a checkout of cdp-proxy, run: pip install ".[mcp]"',
        )
    return replace_process(module_command(MODULES[options.command], options.arguments))

"""browsers: list the data directories, or save the choice of one."""

import contextlib
from argparse import Namespace

from discovery import config_file, paths
from discovery.endpoint import find_endpoint
from discovery.errors import BrowserOffline, DebuggingNotEnabled, DiscoveryError, PortFileUnreadable
from discovery.identity import Browser, choose, explicit_port, identify, same_browser
from discovery.settings import BROWSER_KEY, BROWSER_PORT_KEY, Settings, load_settings
from discovery.survey import find_browsers

STATES: dict[type[DiscoveryError], str] = {
    DebuggingNotEnabled: "debugging not enabled",
    PortFileUnreadable: "port file unreadable",
    BrowserOffline: "offline",
}


def run(options: Namespace) -> int:
    if options.use is not None:
        _use(options.use)
        return 0
    return 0 if print_browsers() else 1


def print_browsers() -> int:
    """Returns how many there are."""
    settings, found, chosen = load_settings(), find_browsers(), None
    with contextlib.suppress(DiscoveryError):
        chosen = choose(None, settings)
    if chosen:
        found = [chosen, *(browser for browser in found if not same_browser(browser.id, chosen.id))]
    for browser in found:
        print(f"{browser}: {_state(browser, settings)}{', chosen' if browser is chosen else ''}")
    if not found:
        print("No Chromium data directory was found. `cdp-proxy check-deps --launch` needs none.")
    return len(found)


def _state(browser: Browser, settings: Settings) -> str:
    try:
        return f"listening on port {find_endpoint(browser, explicit_port(browser, settings)).port}"
    except DiscoveryError as error:
        return STATES.get(type(error), error.message)


def _use(value: str) -> None:
    browser = identify(value, "preference", f"--use {value}")
    environment, saved = load_settings().browser_settings
    config_file.save(BROWSER_KEY, browser.id)
    print(f"Saved {browser} in {paths.config_file()}.")
    if environment.browser and not same_browser(environment.browser, browser.id):
        print(f"Note: {BROWSER_KEY} in the environment names another browser, and wins over the file.")
    if saved.port and not same_browser(saved.browser, browser.id):
        print(f"Note: {BROWSER_PORT_KEY}={saved.port} in that file now applies to it; remove it if wrong.")

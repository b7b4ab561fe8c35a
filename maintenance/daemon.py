"""Making sure that a daemon runs, on the browser that was asked for."""

import sys
from typing import NamedTuple

from discovery.errors import NoBrowserChosen
from discovery.identity import Browser, choose, same_browser
from discovery.settings import Settings, load_settings
from maintenance.client import Client, Health
from maintenance.errors import CommandError


class Choice(NamedTuple):
    """What the flags say about the browser. With neither, the settings decide."""

    browser: str | None = None
    launch: bool = False

    def flags(self) -> list[str]:
        return ["--launch"] if self.launch else ["--browser", self.browser] if self.browser else []


def module_command(module: str, arguments: list[str]) -> list[str]:
    # -P, so that a folder named `discovery` in the caller's directory cannot shadow ours.
    return [sys.executable, "-P", "-m", module, *arguments]


def ensure_daemon(settings: Settings | None = None, choice: Choice | None = None) -> Health:
    """Reuses the running daemon or starts one detached, and returns its health. It blocks.

    Raises a DiscoveryError for a bad choice or a daemon that cannot be used, and NoBrowserChosen when there
    is no daemon and nothing to start one for. The daemon connects at its first request, not here.
    """
    settings, choice = settings or load_settings(), choice or Choice()
    client = Client(settings)
    health = client.health()
    try:
        if not choice.launch:
            choose(choice.browser, settings)
    except NoBrowserChosen:
        if health is None:
            raise
    if health is None:
        from maintenance.spawn import start_daemon  # slow to import, and mostly not needed

        health = start_daemon(client, module_command("cdp_proxy", choice.flags()))
    if health.get("maintenance"):
        raise CommandError("The daemon is in maintenance: it is stopping.", "Try again in a moment.")
    if choice.flags() or not follows_settings(health):
        require_browser(health, settings, choice)
    return health


def follows_settings(health: Health) -> bool:
    """Until its first connection, a daemon started with no flag reads the settings at each attempt."""
    browser = health.get("browser")
    return browser is None or (browser.get("source") == "preference" and browser.get("pinned") is False)


def browser_of(health: Health) -> Browser | None:
    found = health.get("browser") or {}
    if not found.get("id"):
        return None
    return Browser(found["id"], found.get("label") or found["id"], found.get("source", ""))


def require_browser(health: Health, settings: Settings, choice: Choice) -> None:
    """Raises unless the daemon's browser is the one asked for. Any will do when none was."""
    actual = browser_of(health)
    if choice.launch:
        wanted, matches = "the private browser", actual is not None and actual.source == "launched"
    else:
        try:
            chosen = choose(choice.browser, settings)
        except NoBrowserChosen:
            return
        wanted, matches = str(chosen), actual is not None and same_browser(actual.id, chosen.id)
    if not matches:
        raise CommandError(
            f"The running daemon uses {actual or 'no browser'}, but {wanted} was asked for.",
            "When no agent is using it, run `cdp-proxy stop`, then this command again.",
        )

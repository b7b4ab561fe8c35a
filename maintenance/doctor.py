"""doctor: the settings and the daemon are checked here, the rest by the daemon's own self-check."""

from argparse import Namespace
from collections.abc import Iterator
from typing import NamedTuple

from discovery import paths
from discovery.errors import DiscoveryError, NoBrowserChosen
from discovery.identity import choose, explicit_port
from discovery.settings import Settings, load_settings
from maintenance.client import Client
from maintenance.daemon import Choice, ensure_daemon


class Finding(NamedTuple):
    step: str
    ok: bool
    detail: str
    cure: str = ""


def run(options: Namespace) -> int:
    healthy = True
    for finding in _examine(Choice(options.browser, options.launch), options.timeout):
        cure = f"\n  cure: {finding.cure}" if finding.cure else ""
        print(f"{finding.step}: {'ok' if finding.ok else 'FAILED'} ({finding.detail}){cure}", flush=True)
        healthy &= finding.ok
    return 0 if healthy else 1


def _examine(choice: Choice, timeout_ms: int) -> Iterator[Finding]:
    step = "settings"
    try:
        settings = load_settings()
        client = Client(settings)
        yield Finding(step, True, _describe_choice(choice, settings, client))
        step = "daemon"
        health = ensure_daemon(settings, choice)
        yield Finding(step, True, f"{client.url}, pid {health.get('pid')}, log in {paths.log_file()}")
        step = "connection"
        for found in client.request(f"/selfcheck?timeout={timeout_ms}", "", timeout_ms)["steps"]:
            yield Finding(found["step"], found["ok"], found["detail"], found.get("cure", ""))
    except DiscoveryError as error:
        yield Finding(step, False, error.message, error.next)


def _describe_choice(choice: Choice, settings: Settings, client: Client) -> str:
    if choice.launch:
        return "the private browser"
    try:
        browser = choose(choice.browser, settings)
    except NoBrowserChosen:
        if client.health() is None:
            raise
        return "no browser is chosen, so the running daemon's is used"
    port = explicit_port(browser, settings)
    return f"{browser.label}, {browser.id}" + (f", debugging port {port}" if port else "")

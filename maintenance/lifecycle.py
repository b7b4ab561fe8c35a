"""status, stop and restart. They act on the one instance they read, and kill nothing."""

import json
import sys
from argparse import Namespace
from typing import Any

from discovery.errors import DiscoveryError
from discovery.identity import choose, same_browser
from discovery.processes import polls
from discovery.settings import Settings, load_settings
from maintenance.client import Client, Health
from maintenance.daemon import Choice, browser_of, follows_settings, module_command
from maintenance.errors import CommandError, NoAnswer, NotRunning, Refused
from maintenance.spawn import start_daemon

Outcome = dict[str, Any]

STOP_SECONDS = 15
FAILURES = {"busy": 2, "conflict": 2, "error": 1}


def run(options: Namespace) -> int:
    try:
        outcome = _act(options, load_settings())
    except DiscoveryError as error:
        outcome = _because("error", error)
    status = outcome["status"]
    print(json.dumps(outcome), file=sys.stderr if status in FAILURES else sys.stdout)
    return 3 if status == "waitingAuthorization" else FAILURES.get(status, 0)


def _act(options: Namespace, settings: Settings) -> Outcome:
    client = Client(settings)
    health = client.health()
    outcome: Outcome = {"status": "stopped"}
    if options.command == "status":
        return {"status": "running", "health": health} if health else outcome
    if health:
        outcome = _stop(client, health, options.force)
    if options.command == "stop" or outcome["status"] != "stopped":
        return outcome
    return _start(client, _choice_of(health, settings), options.timeout)


def _stop(client: Client, health: Health, force: bool) -> Outcome:
    instance = health.get("instanceId")
    if not instance:
        return {
            "status": "conflict",
            "error": f"The daemon on port {client.port} has no instanceId: it is too old to stop on request.",
            "next": "Make sure that no agent is using it, then end its process yourself.",
        }
    try:
        client.request("/shutdown", json.dumps({"instanceId": instance} | ({"force": True} if force else {})))
    except NotRunning:
        pass
    except Refused as refusal:
        if refusal.status == 409:
            return _because("conflict" if refusal.code == "conflict" else "busy", refusal)
        if refusal.code != "maintenance":
            raise
    for _ in polls(STOP_SECONDS):
        now = client.health()
        if now is None:
            return {"status": "stopped", "instanceId": instance}
        if now.get("instanceId") != instance:
            return {"status": "replaced", "health": now}
    raise CommandError(
        f"The daemon agreed to stop but still runs after {STOP_SECONDS} s.",
        f"Run `cdp-proxy status` again; its process id is {health.get('pid')}.",
    )


def _start(client: Client, choice: Choice, timeout_ms: int) -> Outcome:
    start_daemon(client, module_command("cdp_proxy", choice.flags()))
    outcome: Outcome = {"status": "ready"}
    try:
        client.connect_browser(timeout_ms)
    except (Refused, NoAnswer) as error:
        outcome = _because("waitingAuthorization", error)
    return {**outcome, "health": client.health()}


def _choice_of(health: Health | None, settings: Settings) -> Choice:
    """The flags that put the next daemon on the browser that this one has."""
    browser = browser_of(health) if health and not follows_settings(health) else None
    if browser is None:
        return Choice()
    if browser.source == "launched":
        return Choice(launch=True)
    try:
        in_settings = browser.source == "preference" and same_browser(choose(None, settings).id, browser.id)
    except DiscoveryError:
        in_settings = False
    return Choice() if in_settings else Choice(browser.id)


def _because(status: str, error: DiscoveryError) -> Outcome:
    return {"status": status, "error": error.message, "next": error.next}

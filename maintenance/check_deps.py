"""check-deps: what an agent runs before each task, so its imports are kept few."""

from argparse import Namespace

from discovery import paths
from discovery.errors import DiscoveryError, NoBrowserChosen
from discovery.settings import Settings, load_settings
from maintenance.client import Client, Health
from maintenance.daemon import Choice, browser_of, ensure_daemon, require_browser
from maintenance.errors import describe

QUIET_WAIT_MS = 1500


def run(options: Namespace) -> int:
    try:
        settings, choice = load_settings(), Choice(options.browser, options.launch)
        health = ensure_daemon(settings, choice)
        if not health["connected"]:
            health = _connect(settings, choice, options.timeout)
    except NoBrowserChosen as error:
        from maintenance.browsers import print_browsers

        print(f"browser: not chosen. {describe(error)}")
        print_browsers()
        return 2
    except DiscoveryError as error:
        print(f"proxy: not ready. {describe(error)}")
        return 1
    browser = browser_of(health)
    about = [browser.label, browser.id] if browser else []
    if (profile := health.get("profile")) and browser and browser.source != "launched":
        about.append(f'profile "{profile["name"]}"')
    if health.get("headless"):
        about.append("headless")
    if browser and health["browser"].get("verified") is False:
        about.append("profile not verified")
    print(f"browser: ok ({', '.join(about)})")
    pause = ", paused by the person" if health.get("paused") else ""
    print(f"proxy: ready ({Client(settings).url}, pid {health.get('pid')}{pause})")
    if notes := sorted(note.stem for note in paths.site_notes_dir().glob("*.md")):
        print(f"site-patterns: {', '.join(notes)} (in {paths.site_notes_dir()})")
    return 0


def _connect(settings: Settings, choice: Choice, timeout_ms: int) -> Health:
    from threading import Timer

    client = Client(settings)
    hint = 'proxy: connecting. If the browser asks "Allow remote debugging?", choose Allow.'
    reminder = Timer(QUIET_WAIT_MS / 1000, print, [hint], {"flush": True})
    reminder.start()
    try:
        client.connect_browser(timeout_ms)
    finally:
        reminder.cancel()
    health: Health = client.request("/health")
    require_browser(health, settings, choice)
    return health

"""find-url: pages that the person knows and no search engine does."""

import heapq
import re
import sqlite3
import sys
import time
import unicodedata
from argparse import Namespace
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from discovery.errors import NoBrowserChosen
from discovery.identity import Browser, choose
from discovery.settings import load_settings
from maintenance import profile_data
from maintenance.client import Client
from maintenance.daemon import browser_of
from maintenance.profile_data import Entry

READERS = {"bookmarks": profile_data.bookmarks, "history": profile_data.history}
UNIT_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def parse_since(text: str) -> float:
    """Unix seconds, from an age or from a date in local time."""
    if age := re.fullmatch(r"(\d{1,9}) ?([mhHdDwW])", text):  # a capital M could as well mean months
        return time.time() - int(age[1]) * UNIT_SECONDS[age[2].lower()]
    try:
        if day := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
            return datetime(int(day[1]), int(day[2]), int(day[3])).timestamp()
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OSError):
        raise ValueError("an age such as 30m, 12h, 7d or 2w, or a date as YYYY-MM-DD") from None


def run(options: Namespace) -> int:
    profiles = profile_data.profiles(_browser(options.browser).data_dir)
    complete, by_visits = True, options.sort == "visits"
    for kind in [options.only] if options.only else READERS:
        found: list[tuple[Entry, str]] = []
        for folder, name in profiles.items():
            try:
                found += ((entry, name) for entry in _search(kind, folder, options))
            except (OSError, ValueError, LookupError, sqlite3.Error) as error:
                print(f"cdp-proxy find-url: the {kind} in {folder} cannot be read: {error}", file=sys.stderr)
                complete = False
        shown = heapq.nlargest(options.limit or len(found), found, lambda hit: (hit[0].visits * by_visits, hit[0].time))
        cut = f" of {len(found)} (--limit 0 shows all)" if len(shown) < len(found) else ""
        print(f"{kind}: {len(shown)}{cut}")
        for entry, name in shown:
            print(_line(entry, name if len(profiles) > 1 else ""))
    return 0 if complete else 1


def _browser(override: str | None) -> Browser:
    settings = load_settings()
    try:
        return choose(override, settings)
    except NoBrowserChosen:
        if running := browser_of(Client(settings).health() or {}):
            return running
        raise


def _search(kind: str, profile: Path, options: Namespace) -> Iterator[Entry]:
    words = _folded(" ".join(options.words)).split()
    for entry in READERS[kind](profile):
        if options.since is None or entry.time >= options.since:
            text = _folded(f"{entry.title} {entry.folder} {entry.url} {unquote(entry.url)}")
            if all(word in text for word in words):
                yield entry


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _line(entry: Entry, profile: str) -> str:
    fields = [
        entry.title or "(no title)",
        entry.url,
        entry.folder,
        time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.time)) if entry.time > 0 else "",
        f"visits={entry.visits}" if entry.visits else "",
        f"profile={profile}" if profile else "",
    ]
    # A page chooses its title, and must not be able to forge a line or a field, or drive the terminal.
    plain = (re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", field) for field in fields if field)
    return "  " + " | ".join(field.replace(" | ", " - ") for field in plain)

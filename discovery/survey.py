"""The Chromium data directories on this machine. Only `browsers` looks around; connecting never does."""

import os
from collections.abc import Iterator
from pathlib import Path

from discovery import paths, platforms
from discovery.identity import MARKER_FILE, Browser, label_of

DEEPEST = 3  # BraveSoftware/Brave-Browser/User Data
SKIPPED = {paths.APP_NAME, "Temp", "Packages", "node_modules"}


def find_browsers() -> list[Browser]:
    found = {os.path.realpath(folder) for root in platforms.app_data_roots() for folder in _search(root, 0)}
    return [Browser(real, label_of(Path(real)), "preference") for real in sorted(found)]


def _search(folder: Path, depth: int) -> Iterator[Path]:
    try:
        if (folder / MARKER_FILE).is_file():
            if not _is_embedded(folder):
                yield folder
            return
        if depth == DEEPEST:
            return
        with os.scandir(folder) as entries:
            children = [entry.name for entry in entries if entry.is_dir() and entry.name not in SKIPPED]
    except OSError:
        return
    for name in children:
        yield from _search(folder / name, depth + 1)


def _is_embedded(data_dir: Path) -> bool:
    """Electron and WebView2 apps keep the same marker file, but nobody browses in them."""
    has_own_storage = (data_dir / "Local Storage").is_dir() and not (data_dir / "History").exists()
    return data_dir.name == "EBWebView" or (has_own_storage and not (data_dir / "Default").is_dir())

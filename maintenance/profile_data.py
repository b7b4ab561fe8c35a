"""Reading the bookmarks and history of a browser that may be running. Its files are only ever read."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from discovery.identity import MARKER_FILE

BOOKMARK_FILES = ("Bookmarks", "AccountBookmarks")
HISTORY_FILE = "History"
SECONDS_1601_TO_1970 = 11_644_473_600
COPY_ATTEMPTS = 3


class Entry(NamedTuple):
    title: str
    url: str
    time: float  # of the last use, in Unix seconds; negative when unknown
    visits: int = 0
    folder: str = ""


def profiles(data_dir: Path) -> dict[Path, str]:
    """Each profile's folder, and the name that the person sees."""
    names = {}
    with suppress(OSError, ValueError, LookupError, TypeError):  # the names are a nicety
        known = json.loads((data_dir / MARKER_FILE).read_bytes())["profile"]["info_cache"]
        names = {folder: about["name"] for folder, about in known.items()}
    return {
        folder: names.get(folder.name, folder.name)
        for folder in (data_dir, *sorted(data_dir.iterdir()))  # Opera keeps its one profile at the root
        if any((folder / name).is_file() for name in (*BOOKMARK_FILES, HISTORY_FILE))
    }


def bookmarks(profile: Path) -> Iterator[Entry]:
    for file in filter(Path.is_file, (profile / name for name in BOOKMARK_FILES)):
        for root in json.loads(file.read_bytes())["roots"].values():
            if isinstance(root, dict):
                yield from _bookmarks_under(root, ())


def history(profile: Path) -> Iterator[Entry]:
    """Reads a copy, because a running browser holds an exclusive lock on the database."""
    if not (profile / HISTORY_FILE).is_file():
        return
    with tempfile.TemporaryDirectory() as scratch:
        _copy_database(profile, Path(scratch))
        with closing(sqlite3.connect(Path(scratch, HISTORY_FILE))) as database:
            database.text_factory = lambda raw: raw.decode(errors="replace")
            query = "SELECT title, url, last_visit_time, visit_count FROM urls WHERE hidden = 0"
            for title, url, time, visits in database.execute(query):
                yield Entry(title or "", url, _unix_time(time), visits)


def _bookmarks_under(node: dict[str, Any], folders: tuple[str, ...]) -> Iterator[Entry]:
    name = node.get("name", "")
    if "url" in node:
        time = max(int(node.get(key, 0)) for key in ("date_added", "date_last_used"))
        yield Entry(name, node["url"], _unix_time(time), folder=" / ".join(folders))
    for child in node.get("children", ()):
        yield from _bookmarks_under(child, (*folders, name))


def _copy_database(profile: Path, scratch: Path) -> None:
    """Takes the journal too, which holds or undoes the latest writes, and starts over if any was written."""

    def stamps() -> dict[Path, int]:
        files = (profile / f"{HISTORY_FILE}{suffix}" for suffix in ("", "-journal", "-wal"))
        return {file: file.stat().st_mtime_ns for file in files if file.exists()}

    for _ in range(COPY_ATTEMPTS):
        before = stamps()
        for file in before:
            shutil.copyfile(file, scratch / file.name)
        if stamps() == before:
            return


def _unix_time(microseconds_since_1601: int) -> float:
    return microseconds_since_1601 / 1e6 - SECONDS_1601_TO_1970

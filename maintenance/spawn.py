"""Starting the daemon so that it outlives the command and holds none of its pipes."""

import subprocess
import threading
from pathlib import Path

from discovery import paths, processes
from maintenance.client import Client, Health
from maintenance.errors import CommandError

START_SECONDS = 30


def start_daemon(client: Client, command: list[str]) -> Health:
    """Returns the health of whichever daemon comes up; of several callers at once, one starts it."""
    errors = paths.log_file().with_name(f"stderr-{client.port}.log")
    child = None
    with (paths.state_dir() / f"start-{client.port}.lock").open("ab") as lock:
        for _ in processes.polls(START_SECONDS):
            our_turn = child is None and processes.try_lock(lock)
            if health := client.health():
                return health
            if our_turn:
                child = _spawn(command, errors)
            elif child and child.poll():
                said = errors.read_text(encoding="utf-8", errors="replace").strip()
                raise CommandError(f"The daemon could not start: {said}", f"Its log is {paths.log_file()}.")
    raise CommandError(
        f"The daemon did not answer within {START_SECONDS} s of starting.",
        "Run `cdp-proxy serve` to see it start in the foreground.",
    )


def _spawn(command: list[str], errors: Path) -> subprocess.Popen[bytes]:
    with errors.open("wb") as stderr:
        child = subprocess.Popen(
            command,
            cwd=errors.parent,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=stderr,
            **processes.DETACHED,
        )
    threading.Thread(target=child.wait, daemon=True).start()  # no zombie under a long-lived caller
    return child

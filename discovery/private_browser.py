"""The browser of --launch: a profile of its own, and a life no longer than the daemon's."""

import collections
import contextlib
import itertools
import os
import queue
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO

from discovery import paths, platforms, processes
from discovery.endpoint import PipeEnds
from discovery.errors import LaunchFailed
from discovery.identity import Browser

START_SECONDS = 60
QUIT_SECONDS = 1.3
HANDOVER_SECONDS = 2  # a daemon that is stopping frees its profile within this time
GREETING = b'{"id":0,"method":"Browser.getVersion"}\0'


def find_program() -> str | None:
    return next(filter(None, map(shutil.which, platforms.browser_programs())), None)


def private_identity(number: int = 1) -> Browser:
    """A profile serves one daemon at a time, so a second daemon, on another port, gets number 2."""
    program = Path(find_program() or "")
    if program.parent == Path("/snap/bin"):  # a snap may not enter the hidden folders of the home
        folder = Path.home() / "snap" / program.name / "common" / paths.APP_NAME
    else:
        folder = paths.state_dir()
    suffix = "" if number == 1 else f"-{number}"
    return Browser(os.path.realpath(folder / f"profile{suffix}"), f"private browser{suffix}", "launched")


class PrivateBrowser:
    """`close()` may be called from another thread while `locate()` waits for the browser to start."""

    def __init__(self) -> None:
        self.identity = private_identity()
        self._guard = threading.Lock()
        self._profile_lock: IO[bytes] | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._pipe: PipeEnds | None = None
        self._closed = False

    def locate(self) -> PipeEnds:
        """Starts the browser. It lives as long as its one connection."""
        with self._guard:
            if self._closed:
                raise LaunchFailed("The daemon is stopping.", "Run `cdp-proxy check-deps --launch`.")
            self._quit()
            self._process, *ends = processes.start_piped(self._command())
            process, pipe = self._process, PipeEnds(*ends)
            self._pipe = pipe
        _await_answer(process, pipe)
        return pipe

    def close(self) -> None:
        with self._guard:
            self._closed = True
            self._quit()
            if self._profile_lock:
                self._profile_lock.close()

    def _command(self) -> list[str]:
        program = find_program()
        if program is None:
            raise LaunchFailed(
                "No Chromium, Chrome or Edge program was found to launch.",
                "Install one (on Debian: apt-get install chromium) and try again.",
            )
        self._profile_lock = self._profile_lock or self._claim_profile()
        flags = ["--no-first-run", "--no-default-browser-check"]
        flags += ["--hide-crash-restore-bubble", "--disable-background-networking", "--window-size=1280,900"]
        if not platforms.has_display():
            flags.append("--headless")
        if sys.platform == "linux":
            flags.append("--password-store=basic")  # a keyring would ask for a password, or be absent
            if os.geteuid() == 0:
                flags.append("--no-sandbox")
        return [program, f"--user-data-dir={self.identity.id}", *flags, "about:blank"]

    def _claim_profile(self) -> IO[bytes]:
        numbers = itertools.count(1)
        while True:
            self.identity = private_identity(next(numbers))
            lock = (paths.owner_only(self.identity.data_dir) / "cdp-proxy.lock").open("ab")
            if any(processes.try_lock(lock) for _ in processes.polls(HANDOVER_SECONDS)):
                return lock
            lock.close()

    def _quit(self) -> None:
        if self._pipe:
            self._pipe.commands.close()
        if process := self._process:
            try:
                process.wait(QUIT_SECONDS)
            except subprocess.TimeoutExpired:
                processes.kill(process)
                process.wait()
        self._process = None


def _await_answer(process: subprocess.Popen[bytes], pipe: PipeEnds) -> None:
    answered: queue.SimpleQueue[bool] = queue.SimpleQueue()
    last_lines: collections.deque[str] = collections.deque(maxlen=3)

    def drain() -> None:  # for the browser's whole life, since a full pipe would block it
        assert process.stderr
        with process.stderr as output:
            for raw in filter(bytes.strip, output):
                last_lines.append(raw.decode(errors="replace").strip())

    def greet() -> None:
        with contextlib.suppress(OSError, ValueError):
            pipe.commands.write(GREETING)
        while (byte := pipe.replies.read(1)) not in (b"\0", b""):
            pass
        answered.put(bool(byte))

    draining = threading.Thread(target=drain, daemon=True)
    draining.start()
    threading.Thread(target=greet, daemon=True).start()
    try:
        if answered.get(timeout=START_SECONDS):
            return
        draining.join(QUIT_SECONDS)
        fault = "exited as it started"
    except queue.Empty:
        fault = f"did not start within {START_SECONDS} s"
    raise LaunchFailed(
        f"The private browser {fault}. Its last words: {' | '.join(list(last_lines)) or 'none'}",
        f"Check that {find_program()} runs by itself, and that no window of it has the private profile open.",
    )

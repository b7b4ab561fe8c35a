"""Starting processes and locking files, which POSIX and Windows each do in their own way."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from io import FileIO
from typing import IO, Any

if sys.platform == "win32":
    import msvcrt

    DETACHED: dict[str, Any] = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}

    def _start_with_pipes(command: list[str], commands: int, replies: int) -> subprocess.Popen[bytes]:
        handles = [msvcrt.get_osfhandle(commands), msvcrt.get_osfhandle(replies)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        return subprocess.Popen(
            [*command, f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            **DETACHED,
        )

    def kill(process: subprocess.Popen[bytes]) -> None:
        process.kill()

    def _lock(file: IO[bytes]) -> None:
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

    def replace_process(command: list[str]) -> int:
        return subprocess.call(command)  # Windows' exec would return to the shell at once

else:
    import fcntl

    DETACHED: dict[str, Any] = {"start_new_session": True}

    def _start_with_pipes(command: list[str], commands: int, replies: int) -> subprocess.Popen[bytes]:
        # Chromium wants the pipes as descriptors 3 and 4, which Popen cannot arrange.
        renumber = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh"]
        return subprocess.Popen(
            [*renumber, *command], stdin=commands, stdout=replies, stderr=subprocess.PIPE, **DETACHED
        )

    def kill(process: subprocess.Popen[bytes]) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    def _lock(file: IO[bytes]) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def replace_process(command: list[str]) -> int:
        os.execv(command[0], command)


def start_piped(browser_command: list[str]) -> tuple[subprocess.Popen[bytes], FileIO, FileIO]:
    """Also gives the pipe's ends for commands and replies. The browser quits when the first closes, or we die."""
    (commands, our_commands), (our_replies, replies) = os.pipe(), os.pipe()
    ours = FileIO(our_commands, "w"), FileIO(our_replies)
    with FileIO(commands), FileIO(replies, "w"):
        return _start_with_pipes([*browser_command, "--remote-debugging-pipe"], commands, replies), *ours


def try_lock(file: IO[bytes]) -> bool:
    """Takes a lock that lasts until the file is closed or this process ends."""
    try:
        _lock(file)
    except OSError:
        return False
    return True


def polls(seconds: float) -> Iterator[None]:
    """Paces a wait on another process, which tells nobody when it opens a port or frees a lock."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        yield
        time.sleep(0.01)

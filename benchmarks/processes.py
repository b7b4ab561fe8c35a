"""Running a command, and what a process costs."""

import contextlib
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
MB = 1e6
_BOUND_SECONDS = 120


def run(command: Sequence[object], stdin: bytes = b"", **options: object) -> tuple[int, bytes, bytes]:
    """The exit code, stdout and stderr. subprocess's own time-out polls, which would add up to a millisecond."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(list(map(str, command)), **pipes, **options) as process:
        bound = threading.Timer(_BOUND_SECONDS, process.kill)
        bound.daemon = True
        bound.start()
        out, err = process.communicate(stdin)
        bound.cancel()
    return process.returncode, out, err


@contextlib.contextmanager
def companion(module: str, *arguments: object) -> Iterator[subprocess.Popen[str]]:
    """A module of the benchmark in a process of its own, to be spoken to over its stdin and stdout."""
    command = [sys.executable, "-m", f"benchmarks.{module}", *map(str, arguments)]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def resident_mb(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / MB


def family_mb(pid: int) -> float:
    """With its descendants, and shared pages counted once."""
    total = 0
    for process in _family(pid):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / MB


def family_cpu_seconds(pid: int) -> float:
    total = 0.0
    for process in _family(pid):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # its own, and that of children that have ended
    return total


def _family(pid: int) -> list[psutil.Process]:
    return [head := psutil.Process(pid), *head.children(recursive=True)]

"""agent-browser: installed from npm, and called as its native binary on a browser of its own."""

import contextlib
import functools
import json
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import psutil

from benchmarks.processes import run
from benchmarks.timing import require
from tests.support.chromium import Chromium
from tests.support.commands import has_ended
from tests.support.daemon import isolated_env
from tests.support.waiting import eventually

_CACHE = Path(__file__).with_name(".cache")


@functools.cache
def install_peer() -> Path:
    # Without @latest, npm picks an old, much slower release to suit an old Node. The binary needs no Node.
    flags = ["--prefix", _CACHE, "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    subprocess.run([shutil.which("npm"), "install", *flags, "agent-browser@latest"], stdout=sys.stderr, check=True)
    processor = "arm64" if platform.machine() in ("arm64", "aarch64") else "x64"
    program = _CACHE / "node_modules/agent-browser/bin" / f"agent-browser-{sys.platform}-{processor}"
    program.chmod(0o755)
    return program


class Peer:
    """Counts its calls and what they print. Its tab is in front, which it needs."""

    calls = characters = 0

    def __init__(self, home: Path, browser: Chromium) -> None:
        self.home, self.browser = home, browser
        inherited = {name: value for name, value in isolated_env(home).items() if "AGENT_BROWSER" not in name}
        # Its version check would reach outside; the shorter time-out makes its failures cost it less.
        self._env = inherited | {"AGENT_BROWSER_NO_VERSION_CHECK": "1", "AGENT_BROWSER_DEFAULT_TIMEOUT": "5000"}
        self.restart()

    def __call__(self, *words: object, stdin: bytes = b"") -> str:
        command = [install_peer(), "--cdp", self.browser.port, *words]
        code, out, err = run(command, stdin, env=self._env, cwd=self.home)
        self.calls += 1
        self.characters += len((out + err).decode())
        require(code == 0, f"{words[0]}: {(err or out).decode()}")
        return out.decode()

    def batch(self, commands: list[list[str]]) -> str:
        return self("batch", "--bail", stdin=json.dumps(commands).encode())

    def eval(self, expression: str) -> object:
        text = self("eval", expression).strip()
        return None if text in ("", "undefined") else json.loads(text)

    @property
    def pid(self) -> int:
        return int((self.home / ".agent-browser" / "default.pid").read_text())

    def restart(self) -> None:
        """Its refs count up for as long as its daemon runs, and long ones would be counted against it."""
        self.close()
        self("open", "about:blank")

    def close(self) -> None:
        """By its pid, as its `close` command can take half a minute."""
        with contextlib.suppress(FileNotFoundError, psutil.NoSuchProcess):
            daemon = psutil.Process(self.pid)
            daemon.kill()
            eventually(lambda: has_ended(daemon))
            shutil.rmtree(self.home / ".agent-browser")

"""The cdp-proxy command as a person runs it, with a home folder and a port of its own."""

import contextlib
import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support.chromium import NO_ADDRESS_BAR_PAGES, OFFLINE_FLAGS
from tests.support.daemon import Client, free_port, isolated_env
from tests.support.waiting import TIMEOUT, eventually


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def verdict(self):
        """The JSON on the last line of whichever stream was written."""
        return json.loads((self.err or self.out).splitlines()[-1])


def finish(process):
    """Returns only when the pipes have closed, so a daemon that inherited one fails the test."""
    out, err = process.communicate(timeout=4 * TIMEOUT)
    assert "Traceback" not in out + err, out + err
    return Result(process.returncode, out, err)


def data_dir(path, port_file=None):
    """A user-data directory with no browser behind it."""
    path.mkdir(parents=True, exist_ok=True)
    (path / "Local State").write_text("{}")
    if port_file is not None:
        (path / "DevToolsActivePort").write_text(port_file, newline="")
    return path


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Terminal:
    def __init__(self, home, program=(sys.executable, "-P", "-m", "maintenance")):
        self.home, self.program = Path(home), program
        self.port = free_port()
        self.api = Client(self.port)
        self.env = isolated_env(home, CDP_PROXY_PORT=self.port)
        self.config = self.home / ".web-access" / "config.env"
        self.config.parent.mkdir()
        real = shutil.which("chromium") or shutil.which("chromium-browser") or "google-chrome"
        self.put_on_path("chromium", f'exec {shlex.join([real, *OFFLINE_FLAGS, NO_ADDRESS_BAR_PAGES])} "$@"')

    def put_on_path(self, name, script):
        program = self.home / "bin" / name
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        self.env["PATH"] = f"{program.parent}{os.pathsep}{os.environ['PATH']}"

    def choose(self, browser_dir):
        self.config.write_text(f"WEB_ACCESS_BROWSER={browser_dir}\n")

    def start(self, *words, **env):
        return subprocess.Popen(
            [*self.program, *map(str, words)],
            env={**self.env, **{name: str(value) for name, value in env.items()}},
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def run(self, *words, **env):
        return finish(self.start(*words, **env))

    def ok(self, *words, **env):
        result = self.run(*words, **env)
        assert result.code == 0, result
        return result

    def health(self):
        with contextlib.suppress(ConnectionError):
            return self.api.ok("/health")

    def daemons(self):
        """The daemons that this terminal's commands started, known by their home folder."""
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if "cdp_proxy" in process.cmdline() and process.environ().get("HOME") == str(self.home):
                    found.append(process)
        return found

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for daemon in self.daemons():
            with contextlib.suppress(psutil.NoSuchProcess):
                daemon.terminate()
        eventually(lambda: not self.daemons())

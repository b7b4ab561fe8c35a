"""Starts `python -m MODULE`. Importing aiohttp and pydantic is most of that, so tests fork from a process that has."""

import contextlib
import importlib
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys

_forkserver = None


def fork_from_now_on():
    """Not for measuring memory or start-up. The commands' own tests start the daemon as users do."""
    global _forkserver
    _forkserver = multiprocessing.get_context("forkserver")
    _forkserver.set_forkserver_preload(
        [__name__, "aiohttp.web", "pydantic.main", "pydantic.fields", "websockets.client"]
    )


def start_module(module, arguments, env, stdout=None):
    """A Popen, or as much of one as the tests use. `stdout` is a connection from `multiprocessing.Pipe`."""
    read_at_start = "PYTHONPROFILEIMPORTTIME" in env or env.get("SSL_CERT_FILE") != os.devnull
    if _forkserver and not read_at_start:
        return _Forked(module, arguments, env, stdout)
    return subprocess.Popen([sys.executable, "-P", "-m", module, *arguments], env=env, stdout=stdout)


def _run(module, arguments, env, stdout):
    os.environ.clear()
    os.environ.update(env)
    if stdout:
        os.dup2(stdout.fileno(), 1)
    if "PYTHONPATH" in env:
        sys.path.insert(0, env["PYTHONPATH"])
        sys.modules.pop("sitecustomize", None)
        with contextlib.suppress(ModuleNotFoundError):
            importlib.import_module("sitecustomize")
    sys.argv[1:] = map(str, arguments)
    runpy.run_module(module, run_name="__main__", alter_sys=True)


class _Forked:
    def __init__(self, *job):
        self._process = _forkserver.Process(target=_run, args=job)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self.poll() is not None, f"still running after {timeout} s"
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

"""A real Chromium on a virtual screen, and a way to act in it as its owner."""

import contextlib
import itertools
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

from websockets.sync.client import connect

from tests.support.waiting import TIMEOUT, eventually

OFFLINE_FLAGS = [
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
# The browser preloads the pages of its address bar's list, which doubles the cost of its start.
NO_ADDRESS_BAR_PAGES = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"
QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Screen:
    """Xvfb with a window manager."""

    def __init__(self):
        read_end, write_end = os.pipe()
        command = ["Xvfb", "-displayfd", str(write_end), "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
        self._server = subprocess.Popen([*command, "-noreset"], pass_fds=[write_end], **QUIET)
        os.close(write_end)
        with os.fdopen(read_end) as pipe:
            self.display = ":" + pipe.readline().strip()
        self.env = {**os.environ, "DISPLAY": self.display}
        self._manager = subprocess.Popen(["openbox"], env=self.env, **QUIET)
        eventually(lambda: self.xdotool("get_num_desktops"))

    def xdotool(self, *words):
        done = subprocess.run(["xdotool", *words], env=self.env, capture_output=True, text=True, timeout=TIMEOUT)
        return done.stdout.strip()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in (self._manager, self._server):
            process.terminate()
            process.wait()


class Chromium:
    """Headed when given a screen. `toggle=True` is chrome://inspect mode, where each connection prompts."""

    def __init__(self, data_dir, screen=None, toggle=False, flags=(), lean=True):
        self.data_dir = Path(data_dir)
        self.screen, self.toggle, self.flags = screen, toggle, [*flags, *[NO_ADDRESS_BAR_PAGES] * lean]
        self.downloads = self.data_dir / "Downloads"
        (self.data_dir / "Default").mkdir(parents=True, exist_ok=True)
        state = {"devtools": {"remote_debugging": {"user-enabled": True}}} if toggle else {}
        (self.data_dir / "Local State").write_text(json.dumps(state))
        preferences = {"download": {"default_directory": str(self.downloads)}, "credentials_enable_service": False}
        (self.data_dir / "Default" / "Preferences").write_text(json.dumps(preferences))
        self.start()

    def start(self):
        port_file = self.data_dir / "DevToolsActivePort"
        port_file.write_text("0")  # toggle mode takes its port from here; 0 means any
        self.command = command = [
            shutil.which("chromium") or shutil.which("chromium-browser") or "google-chrome",
            f"--user-data-dir={self.data_dir}",
            "--no-first-run",
            "--no-default-browser-check",
            "--password-store=basic",
            "--window-size=1200,800",
            *OFFLINE_FLAGS,
            *([] if self.toggle else ["--remote-debugging-port=0"]),
            *([] if self.screen else ["--headless"]),
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            *self.flags,
            "about:blank",
        ]
        env = self.screen.env if self.screen else None
        self.process = subprocess.Popen(command, env=env, start_new_session=True, **QUIET)
        eventually(lambda: len(port_file.read_text().split()) == 2, 3 * TIMEOUT)
        port, path = port_file.read_text().split()
        self.port = int(port)
        self.ws_url = f"ws://127.0.0.1:{port}{path}"

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


class Person:
    """A CDP connection of the test's own, to do and see what the browser's owner would."""

    def __init__(self, chromium):
        self._exits = contextlib.ExitStack()
        self._socket = self._exits.enter_context(
            connect(chromium.ws_url, proxy=None, compression=None, max_size=None, max_queue=None)
        )
        self._ids = itertools.count(1)

    def post(self, method, session=None, **params):
        """Sends a command without waiting for its reply."""
        message = {"id": next(self._ids), "method": method, "params": params}
        self._socket.send(json.dumps({**message, "sessionId": session} if session else message))
        return message["id"]

    def send(self, method, session=None, **params):
        sent = self.post(method, session, **params)
        while (reply := json.loads(self._socket.recv(TIMEOUT))).get("id") != sent:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def await_event(self, name):
        while json.loads(self._socket.recv(TIMEOUT)).get("method") != name:
            pass

    def attach(self, target):
        return self.send("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]

    def evaluate(self, target, expression, **options):
        session = self.attach(target)
        reply = self.send(
            "Runtime.evaluate", session, expression=expression, returnByValue=True, awaitPromise=True, **options
        )
        self.send("Target.detachFromTarget", sessionId=session)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def open(self, url, background=False):
        target = self.send("Target.createTarget", url=url, background=background)["targetId"]
        eventually(lambda: self.tabs().get(target, {}).get("url") == url)
        return target

    def close_tab(self, target):
        self.send("Target.closeTarget", targetId=target)

    def tabs(self):
        found = self.send("Target.getTargets")["targetInfos"]
        return {info["targetId"]: info for info in found if info["type"] == "page"}

    def front_urls(self):
        """The address of the front tab of each window."""
        found = self.send("Target.getTargets", filter=[{"type": "tab"}])["targetInfos"]
        return [info["url"] for info in found if info.get("embedderData", {}).get("tabActive")]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._exits.close()

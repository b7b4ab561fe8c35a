"""The relay as a real process, daemons that dial it, and cheap simulated machines. None of it needs pytest."""

import asyncio
import contextlib
import multiprocessing
import secrets
import subprocess
import sys
from pathlib import Path

from tests.support.daemon import Client, Daemon, free_port, isolated_env, stop
from tests.support.processes import start_module
from tests.support.waiting import eventually

ADMIN_KEY = "admin-key-of-the-tests"
OFFLINE_NAMES = Path(__file__).with_name("offline_names")


class Relay(Client):
    """A client of the admin routes too. `url` is the value for CDP_RELAY_URL, `origin` the dashboard's."""

    def __init__(self, home, arguments=(), admin_key=ADMIN_KEY, **settings):
        base = settings.get("CDP_RELAY_BASE", "/dsh-api").rstrip("/")
        super().__init__(free_port(), base, {"x-admin-key": admin_key})
        self.home, self.admin_key, self.arguments = Path(home), admin_key, arguments
        self.origin = f"{'https' if '--tls-cert' in arguments else 'http'}://127.0.0.1:{self.port}"
        self.url = self.origin + base
        self.env = isolated_env(home, CDP_RELAY_ADMIN_KEY=admin_key, **settings)
        self.start()

    def start(self):
        """Also after `kill`, on the same port and with the same keys."""
        reader, writer = multiprocessing.Pipe(duplex=False)
        with writer:
            arguments = ["--port", str(self.port), *self.arguments]
            self.process = start_module("cdp_proxy.relay.server", arguments, self.env, writer)
        self.output = ""
        with reader, open(reader.fileno(), closefd=False) as lines:
            while "is listening" not in self.output:
                line = lines.readline()
                assert line, "the relay exited"
                self.output += line

    def kill(self):
        self.process.kill()
        self.process.wait()

    def pair(self, key, label=""):
        """Returns the instanceId."""
        return self.ok("/keys", {"key": key, "label": label})["instanceId"]

    def instances(self):
        return {each["instanceId"]: each for each in self.ok("/instances")["instances"]}

    def api(self, instance_id):
        """A client of one machine, used just as a `Daemon` is."""
        return Client(self.port, f"{self.prefix}/instances/{instance_id}/api", self.headers)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        stop(self.process)


def machine_key(home):
    command = [sys.executable, "-P", "-m", "cdp_proxy.relay.client.machine_key"]
    return subprocess.check_output(command, env=isolated_env(home), text=True).strip()


def dialling_daemon(relay_url, home, chromium=None, **settings):
    """Not paired. To it `loop.test` is a name for loopback, and no other name has an address."""
    return Daemon(home, chromium, **{"CDP_RELAY_URL": relay_url, "PYTHONPATH": OFFLINE_NAMES, **settings})


@contextlib.contextmanager
def paired_daemon(relay, home, chromium=None, label="desk", **settings):
    """A connected `Daemon`, with its `instance_id` and, as `remote`, a client that goes through the relay."""
    instance_id = relay.pair(machine_key(home), label)
    with dialling_daemon(relay.url, home, chromium, **settings) as daemon:
        daemon.instance_id, daemon.remote = instance_id, relay.api(instance_id)
        eventually(lambda: instance_id in relay.instances())
        yield daemon


class SimulatedApi:
    """Stands in for the browser: echoes each request's body, after `events` events like a daemon's."""

    def __init__(self, events=0):
        self._events = events

    async def answer(self, request, emit):
        from cdp_proxy.server.binding import Reply

        return Reply(200, "application/octet-stream", request.body)

    async def events(self):
        targets = [secrets.token_hex(16) for _ in range(10)]
        while self._events:
            self._events -= 1
            varying = {"time": 1_700_000_000_000 + secrets.randbelow(10**9), "ms": secrets.randbelow(9999) / 10}
            fixed = {"type": "operation", "op": "eval", "agent": None, "remote": True, "outcome": "ok"}
            yield {**fixed, **varying, "target": targets[self._events % 10]}

    def set_audience(self, present):
        pass


@contextlib.asynccontextmanager
async def simulated_machines(relay, count, transport="ws", make_api=SimulatedApi):
    """Yields the ids of `count` connected machines. They run the daemon's own dialer, in this event loop."""
    from cdp_proxy.relay.client.dialer import Dialer
    from cdp_proxy.relay.client.responder import Responder

    keys = [secrets.token_hex(32) for _ in range(count)]
    ids = await asyncio.to_thread(lambda: [relay.pair(key, "simulated") for key in keys])
    dialers = [Dialer(relay.url, key, transport, lambda api=make_api(): Responder(api)) for key in keys]  # noqa: B008
    tasks = [asyncio.create_task(dialer.run()) for dialer in dialers]
    try:
        await asyncio.to_thread(eventually, lambda: all(each.status["state"] == "connected" for each in dialers))
        yield ids
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)

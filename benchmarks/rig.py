"""What a section runs on. Each part starts at first use, and all end with the section."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from benchmarks.clients import Curl, KeptAlive
from benchmarks.peer import Peer
from benchmarks.raw_cdp import RawDriver, Socket
from benchmarks.timing import Pace
from tests.support.apps import DjangoAdmin, WebApps, serve_django_admin, serve_python_docs, serve_web_apps
from tests.support.chromium import Chromium, Screen
from tests.support.daemon import Client, Daemon
from tests.support.relay import Relay, paired_daemon
from tests.support.site import Site

T = TypeVar("T")


@contextlib.contextmanager
def _silent_children() -> Iterator[None]:
    """A daemon greets on stdout, which is the report's."""
    sys.stdout.flush()
    saved = os.dup(1)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


class Rig(contextlib.ExitStack):
    def __init__(self, headless: bool, quick: bool) -> None:
        super().__init__()
        self.headless, self.quick = headless, quick

    def pace(self, **settings: float) -> Pace:
        return Pace(**settings).quick() if self.quick else Pace(**settings)

    def keep(self, closable: T) -> T:
        return self.enter_context(contextlib.closing(closable))

    def folder(self) -> Path:
        return Path(self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    def new_browser(self) -> Chromium:
        """On a screen of its own, so that no contender's window covers another's."""
        screen = None if self.headless else self.enter_context(Screen())
        return self.enter_context(Chromium(self.folder(), screen, lean=False))

    def new_daemon(self, **settings: str) -> Daemon:
        """Connected to `browser`, whose first tab stays in front of all that the daemon opens."""
        browser = self.browser
        with _silent_children():
            daemon = self.enter_context(Daemon(self.folder(), browser, **settings))
        daemon.ok("/targets")
        return daemon

    def relayed_daemon(self, transport: str) -> Daemon:
        relay, browser = self.relay, self.browser
        with _silent_children():
            return self.enter_context(paired_daemon(relay, self.folder(), browser, CDP_RELAY_TRANSPORT=transport))

    def kept_alive(self, destination: Client | None = None) -> KeptAlive:
        return self.keep(KeptAlive(destination or self.daemon))

    @cached_property
    def browser(self) -> Chromium:
        return self.new_browser()

    @cached_property
    def daemon(self) -> Daemon:
        return self.new_daemon()

    @cached_property
    def curl(self) -> Curl:
        return Curl(self.daemon)

    @cached_property
    def relay(self) -> Relay:
        return self.enter_context(Relay(self.folder()))

    @cached_property
    def peer(self) -> Peer:
        return self.keep(Peer(self.folder(), self.new_browser()))

    @cached_property
    def raw(self) -> RawDriver:
        return RawDriver(self.keep(Socket(self.new_browser())))

    @cached_property
    def site(self) -> Site:
        return self.enter_context(Site())

    @cached_property
    def docs(self) -> Site:
        return self.enter_context(serve_python_docs())

    @cached_property
    def apps(self) -> WebApps:
        return self.enter_context(serve_web_apps())

    @cached_property
    def admin(self) -> DjangoAdmin:
        return self.enter_context(serve_django_admin())

"""The daemon's one way to its browser. Every call but `browser` may block."""

import contextlib
from pathlib import Path

from discovery.endpoint import Endpoint, PipeEnds, find_endpoint, how_to_enable
from discovery.errors import DiscoveryError, WrongProfile
from discovery.identity import Browser, choose, explicit_port, same_browser
from discovery.private_browser import PrivateBrowser
from discovery.settings import load_settings

__all__ = ["Browser", "BrowserSource", "Endpoint"]


class BrowserSource:
    def __init__(self, override: str | None, launch: bool) -> None:
        self._override = override
        self._private = PrivateBrowser() if launch else None
        self._chosen: Browser | None = None
        self._explicit_port: int | None = None
        self.launches = launch
        self.pinned = False
        if not launch:
            with contextlib.suppress(DiscoveryError):  # reported by locate()
                self._choose()

    @property
    def browser(self) -> Browser | None:
        """None while the choice is unset or invalid."""
        return self._private.identity if self._private else self._chosen

    def locate(self) -> Endpoint | PipeEnds:
        if self._private:
            return self._private.locate()
        browser = self._chosen if self.pinned and self._chosen else self._choose()
        return find_endpoint(browser, self._explicit_port)

    def verify(self, profile_path: str | None) -> bool:
        """Judges the Profile Path of chrome://version: True if it is ours, False if there is no telling.

        Raises WrongProfile when it is another's.
        """
        browser, profile = self.browser, Path((profile_path or "").strip())
        if browser is None or not profile.is_absolute():  # a Windows path, seen from WSL
            return False
        if any(same_browser(str(folder), browser.id) for folder in (profile.parent, profile)):
            return True
        if self._explicit_port and _is_missing(profile):
            return False  # the person vouched for the port, and its browser sees another file system
        raise WrongProfile(
            f"The debugging port recorded for {browser} belongs to another browser, with profile {profile}.",
            f"{how_to_enable(browser)} To use the other browser, run `cdp-proxy browsers`.",
        )

    def pin(self) -> None:
        """From now on a change of the settings does not move the daemon to another browser."""
        self.pinned = True

    def close(self) -> None:
        if self._private:
            self._private.close()

    def _choose(self) -> Browser:
        try:
            settings = load_settings()
            self._chosen = choose(self._override, settings)
        except DiscoveryError:
            self._chosen = None
            raise
        self._explicit_port = explicit_port(self._chosen, settings)
        return self._chosen


def _is_missing(path: Path) -> bool:
    try:
        return not path.exists()
    except OSError:
        return False

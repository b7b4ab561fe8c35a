"""Why no browser could be reached, each with the step that cures it."""


class DiscoveryError(Exception):
    def __init__(self, message: str, next: str) -> None:
        super().__init__(message)
        self.message = message
        self.next = next


class BadSetting(DiscoveryError):
    """A setting holds a value that cannot be used."""


class NoBrowserChosen(DiscoveryError):
    """Neither a flag nor a setting names a browser."""


class DebuggingNotEnabled(DiscoveryError):
    """The data directory has no usable port file."""


class PortFileUnreadable(DiscoveryError):
    """The system refuses the port file, which says nothing about whether debugging is on."""


class BrowserOffline(DiscoveryError):
    """No browser listens on the debugging port."""


class WrongProfile(DiscoveryError):
    """The debugging port belongs to another data directory's browser."""


class LaunchFailed(DiscoveryError):
    """The private browser did not start."""

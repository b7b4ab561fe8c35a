from discovery.errors import DiscoveryError


class CommandError(DiscoveryError):
    """A command cannot go on. Like every discovery error, it has a `message` and a `next` step."""


class Refused(CommandError):
    """The daemon answered with an error."""

    def __init__(self, message: str, next: str, status: int, code: str) -> None:
        super().__init__(message, next)
        self.status = status
        self.code = code


class NotRunning(CommandError):
    """Nothing listens on the daemon's port, or it hung up."""


class NoAnswer(CommandError):
    """Something holds the port but did not answer in time."""


def describe(error: DiscoveryError) -> str:
    return f"{error.message}\n  next: {error.next}" if error.next else error.message

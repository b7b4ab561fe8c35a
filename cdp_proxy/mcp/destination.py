"""Where the calls go: this machine's daemon, or a machine on a relay."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from cdp_proxy.browser.policy.addresses import is_loopback
from cdp_proxy.errors import BrowserUnavailable
from discovery import values
from discovery.errors import BadSetting, DiscoveryError, NoBrowserChosen
from discovery.settings import Settings, load_settings
from maintenance.daemon import Choice, ensure_daemon

_HOW_TO_CHOOSE = (
    "Ask the person to run `cdp-proxy browsers` and choose theirs with `cdp-proxy browsers --use DIRECTORY`, "
    "then call again. For a private browser with no set-up, they can add --launch to this MCP server's arguments."
)


@dataclass(frozen=True)
class Destination:
    url: str
    headers: dict[str, str]
    idle_seconds: float  # how long an unused connection is trusted
    prepare: Callable[[], None] | None = None  # runs, and may block, before each new connection


def local_daemon(settings: Settings, choice: Choice) -> Destination:
    def prepare() -> None:
        """A new connection may reach a new daemon, or none, and the person may have chosen a browser since."""
        try:
            ensure_daemon(settings._replace(browser_settings=load_settings().browser_settings), choice)
        except DiscoveryError as error:
            step = _HOW_TO_CHOOSE if isinstance(error, NoBrowserChosen) else error.next
            raise BrowserUnavailable(error.message, next=step) from None

    headers = {"Authorization": f"Bearer {settings.token}"} if settings.token else {}
    return Destination(f"http://127.0.0.1:{settings.port}", headers, 1800, prepare)


def relayed_machine(settings: Settings, typed: str) -> Destination:
    step = "Give one such as https://relay.example/dsh-api/instances/ID/api."
    try:
        url = values.base_url(typed.strip())
    except ValueError:
        raise BadSetting("--url is not a web address.", step) from None
    address = urlsplit(url)
    if address.path.split("/")[-3::2] != ["instances", "api"]:
        raise BadSetting("--url must end in /instances/ID/api.", step)
    host = address.hostname or ""
    # Only browsers promise to keep names under .localhost on this machine.
    if address.scheme == "http" and (not is_loopback(host) or ".localhost" in host):
        raise BadSetting("--url takes plain http only to loopback, since it carries the admin key.", step)
    if not settings.relay_admin_key:
        raise BadSetting("--url needs the relay's admin key.", "Set CDP_RELAY_ADMIN_KEY.")
    return Destination(url, {"x-admin-key": settings.relay_admin_key}, 4)  # proxies hang up from 5 s on

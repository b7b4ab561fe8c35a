"""Which browser is meant. A browser is known by the real path of its user-data directory."""

import os
from pathlib import Path
from typing import NamedTuple

from discovery import paths, platforms, values
from discovery.errors import BadSetting, NoBrowserChosen
from discovery.settings import BROWSER_KEY, BROWSER_PORT_KEY, Settings, parse_setting

MARKER_FILE = "Local State"


class Browser(NamedTuple):
    id: str
    label: str
    source: str  # preference, override or launched

    @property
    def data_dir(self) -> Path:
        return Path(self.id)

    def __str__(self) -> str:
        return f"{self.label} ({self.id})"


def choose(override: str | None, settings: Settings) -> Browser:
    """The browser that the flag names, or else the settings."""
    if override:
        return identify(override, "override", f"--browser {override}")
    for place, value, _ in settings.browser_settings:
        if value:
            return identify(value, "preference", f"{BROWSER_KEY}={value} in {place}")
    raise NoBrowserChosen(
        f"No browser is chosen: {BROWSER_KEY} is not set in the environment or in {paths.config_file()}.",
        "Run `cdp-proxy browsers` and choose one with `cdp-proxy browsers --use DIRECTORY`, "
        "or run `cdp-proxy check-deps --launch` for a private browser.",
    )


def identify(value: str, source: str, origin: str) -> Browser:
    """`origin` says where the value was written, for the error."""
    if fault := _fault(_expand(value)):
        raise BadSetting(
            f"{origin} is invalid: {fault}.",
            "Name a user-data directory; `cdp-proxy browsers` lists those on this machine.",
        )
    real = real_id(value)
    return Browser(real, label_of(Path(real)), source)


def real_id(value: str) -> str:
    """The id that a name or a path stands for, whether or not the directory exists."""
    return os.path.realpath(_expand(value))


def same_browser(first: str, second: str) -> bool:
    one, other = real_id(first), real_id(second)
    try:
        return one == other or Path(one).samefile(other)  # some file systems ignore case
    except OSError:
        return False


def label_of(data_dir: Path) -> str:
    return data_dir.parent.name if data_dir.name == "User Data" else data_dir.name


def explicit_port(browser: Browser, settings: Settings) -> int | None:
    """The port that a place gives for this very browser; another browser never borrows it."""
    for place, value, port in settings.browser_settings:
        if port and value and same_browser(value, browser.id):
            return parse_setting(BROWSER_PORT_KEY, port, place, values.port)
    return None


def _expand(value: str) -> Path:
    if value.lower() in platforms.STANDARD_BROWSERS:
        return platforms.standard_data_dir(value.lower())
    for variable in platforms.APP_DATA_VARIABLES:
        if value.upper().startswith(f"%{variable}%"):
            rest = value[len(variable) + 2 :].replace("\\", "/").lstrip("/")
            return platforms.windows_app_data(variable) / rest
    return Path(os.path.expanduser(value))  # noqa: PTH111 (Path.expanduser raises on an unknown user)


def _fault(data_dir: Path) -> str | None:
    if not data_dir.is_absolute():
        return "expected an absolute path or one of " + ", ".join(platforms.STANDARD_BROWSERS)
    try:
        if (data_dir / MARKER_FILE).is_file():
            return None
        if (data_dir.parent / MARKER_FILE).is_file():
            return f"it is inside the user-data directory {data_dir.parent}, which is the path to give"
        if data_dir.is_dir():
            return f'{data_dir} holds no "{MARKER_FILE}" file'
        return f"there is no directory {data_dir}"
    except PermissionError:
        return None  # macOS may hide the directory from us; an explicit port still reaches its browser
    except OSError as error:
        return error.strerror

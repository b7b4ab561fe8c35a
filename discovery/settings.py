"""The settings: the environment first, then config.env, then the defaults."""

import os
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from discovery import config_file, paths, values
from discovery.errors import BadSetting

T = TypeVar("T")

BROWSER_KEY = "WEB_ACCESS_BROWSER"
BROWSER_PORT_KEY = "WEB_ACCESS_CDP_PORT"


class BrowserSetting(NamedTuple):
    """The two browser keys as one place has them. They are judged only when connecting."""

    place: str
    browser: str
    port: str


class Settings(NamedTuple):  # not a dataclass: importing that module would slow check-deps by a third
    profile: str = ""
    port: int = 3456
    tab_idle_timeout_ms: int = 900_000
    token: str = ""
    trace: bool = False
    challenge_enabled: bool = True
    challenge_min_score: int = 12
    handoff_mode: str = "notify"
    handoff_min_budget_ms: int = 120_000
    handoff_max_attempts: int = 1
    handoff_open_browser: bool = True
    handoff_reopen_ms: int = 300_000
    relay_url: str = ""
    relay_transport: str = "auto"
    relay_allow: tuple[str, ...] = ()
    relay_base: str = "/dsh-api"
    relay_admin_key: str = ""
    browser_settings: tuple[BrowserSetting, ...] = ()  # strongest place first


KEYS: dict[str, tuple[str, Callable[[str], object]]] = {
    "WEB_ACCESS_PROFILE": ("profile", str),
    "CDP_PROXY_PORT": ("port", values.port),
    "CDP_TAB_IDLE_TIMEOUT": ("tab_idle_timeout_ms", values.whole_number(1)),
    "CDP_PROXY_TOKEN": ("token", values.secret),
    "CDP_PROXY_TRACE": ("trace", values.switch),
    "CDP_CHALLENGE_ENABLED": ("challenge_enabled", values.switch),
    "CDP_CHALLENGE_MIN_SCORE": ("challenge_min_score", values.whole_number(1)),
    "CDP_HANDOFF_MODE": ("handoff_mode", values.one_of("notify", "inline")),
    "CDP_HANDOFF_MIN_BUDGET_MS": ("handoff_min_budget_ms", values.whole_number(0)),
    "CDP_HANDOFF_MAX_ATTEMPTS": ("handoff_max_attempts", values.whole_number(0)),
    "CDP_HANDOFF_OPEN_BROWSER": ("handoff_open_browser", values.switch),
    "CDP_HANDOFF_REOPEN_MS": ("handoff_reopen_ms", values.whole_number(0)),
    "CDP_RELAY_URL": ("relay_url", values.base_url),
    "CDP_RELAY_TRANSPORT": ("relay_transport", values.one_of("auto", "ws", "http")),
    "CDP_RELAY_ALLOW": ("relay_allow", values.origins),
    "CDP_RELAY_BASE": ("relay_base", values.base_path),
    "CDP_RELAY_ADMIN_KEY": ("relay_admin_key", values.secret),
}


def load_settings() -> Settings:
    """An empty value counts as unset."""
    environment = {key: config_file.unquote(os.environ.get(key, "")) for key in (*KEYS, BROWSER_KEY, BROWSER_PORT_KEY)}
    places: dict[str, Mapping[str, str]] = {
        "the environment": environment,
        str(paths.config_file()): config_file.read(),
    }
    fields = Settings()._asdict()
    for key, (field, parse) in KEYS.items():
        for place, entries in places.items():
            if text := entries.get(key):
                fields[field] = parse_setting(key, text, place, parse)
                break
    fields["browser_settings"] = tuple(
        BrowserSetting(place, entries.get(BROWSER_KEY, ""), entries.get(BROWSER_PORT_KEY, ""))
        for place, entries in places.items()
    )
    return Settings(**fields)


def parse_setting(key: str, text: str, place: str, parse: Callable[[str], T]) -> T:
    try:
        return parse(text)
    except ValueError as expected:
        shown = key if parse is values.secret else f"{key}={text}"
        hint = " A comment needs a line of its own." if " #" in text else ""
        raise BadSetting(
            f"{shown} in {place} is invalid: expected {expected}.", f"Correct or remove {key} in {place}.{hint}"
        ) from None

"""Where each operating system keeps browsers and their data."""

import os
import sys
from pathlib import Path

WINDOWS = sys.platform == "win32"
MAC = sys.platform == "darwin"

# Data directories under the app-data root: Linux, macOS, Windows.
STANDARD_BROWSERS = {
    "chrome": ("google-chrome", "Google/Chrome", "Google/Chrome/User Data"),
    "chrome-canary": ("google-chrome-canary", "Google/Chrome Canary", "Google/Chrome SxS/User Data"),
    "chromium": ("chromium", "Chromium", "Chromium/User Data"),
    "edge": ("microsoft-edge", "Microsoft Edge", "Microsoft/Edge/User Data"),
}
APP_DATA_VARIABLES = {"LOCALAPPDATA": "Local", "APPDATA": "Roaming"}


def windows_app_data(variable: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / "AppData" / APP_DATA_VARIABLES[variable])


def app_data_root() -> Path:
    if WINDOWS:
        return windows_app_data("LOCALAPPDATA")
    if MAC:
        return Path.home() / "Library/Application Support"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def standard_data_dir(name: str) -> Path:
    linux, mac, windows = STANDARD_BROWSERS[name]
    return app_data_root() / (windows if WINDOWS else mac if MAC else linux)


def app_data_roots() -> list[Path]:
    """Every folder under which an installed browser may keep its data."""
    if WINDOWS:
        return [windows_app_data(variable) for variable in APP_DATA_VARIABLES]
    if MAC:
        return [app_data_root()]
    home = Path.home()
    roots = [app_data_root()]
    for pattern in ("snap/*/common", "snap/*/current/.config", ".var/app/*/config"):
        roots += sorted(home.glob(pattern))
    if "WSL_DISTRO_NAME" in os.environ:
        for folder in APP_DATA_VARIABLES.values():
            roots += sorted(Path("/mnt/c/Users").glob(f"*/AppData/{folder}"))
    return roots


def browser_programs() -> list[str]:
    """Names on the PATH and install locations, in the order in which the private browser tries them."""
    if WINDOWS:
        roots = [os.environ.get(name) for name in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")]
        programs = {"Chromium": "chrome", "Google/Chrome": "chrome", "Microsoft/Edge": "msedge"}
        return [
            f"{root}/{folder}/Application/{program}.exe"
            for folder, program in programs.items()
            for root in filter(None, roots)
        ]
    on_path = ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "microsoft-edge"]
    if not MAC:
        return [*on_path, "brave-browser"]
    return on_path + [
        f"{root}/Applications/{app}.app/Contents/MacOS/{app}"
        for app in ("Chromium", "Google Chrome", "Microsoft Edge", "Brave Browser")
        for root in ("", Path.home())
    ]


def has_display() -> bool:
    return WINDOWS or MAC or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))

"""Where our files live. platformdirs is imported on use: check-deps mostly needs none of its folders."""

from pathlib import Path

APP_NAME = "cdp-proxy"


def config_file() -> Path:
    return Path.home() / ".web-access" / "config.env"


def site_notes_dir() -> Path:
    return config_file().with_name("site-patterns")


def state_dir() -> Path:
    """Holds the keys and the private browser's profile."""
    from platformdirs import user_state_path

    return owner_only(user_state_path(APP_NAME, appauthor=False))


def log_file() -> Path:
    from platformdirs import user_log_path

    return owner_only(user_log_path(APP_NAME, appauthor=False)) / "daemon.log"


def owner_only(folder: Path) -> Path:
    """Creates the folder if need be, and closes it to other users."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    return folder

import errno
import socket
from pathlib import Path

import pytest

from discovery import errors, paths
from discovery.source import BrowserSource
from discovery.survey import find_browsers
from tests.support.commands import data_dir
from tests.support.daemon import free_port


@pytest.fixture(autouse=True)
def config(own_home):
    paths.config_file().parent.mkdir()
    return paths.config_file()


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def source(override=None):
    return BrowserSource(override and str(override), launch=False)


@pytest.mark.parametrize("value", ["Chrome", "~/.config/google-chrome/", "~/link", r"%LocalAppData%\google-chrome"])
def test_every_spelling_gives_the_real_path(own_home, monkeypatch, value):
    real = data_dir(own_home / ".config/google-chrome")
    (own_home / "link").symlink_to(real)
    monkeypatch.setenv("LOCALAPPDATA", str(real.parent))
    assert source(value).browser == (str(real), "google-chrome", "override")


def test_the_flag_wins_then_the_environment_then_the_file(config, tmp_path, monkeypatch):
    config.write_text(f"WEB_ACCESS_BROWSER={data_dir(tmp_path / 'file')}")
    assert source().browser[1:] == ("file", "preference")
    monkeypatch.setenv("WEB_ACCESS_BROWSER", str(data_dir(tmp_path / "env/User Data")))
    assert source().browser[1:] == ("env", "preference")
    assert source(data_dir(tmp_path / "flag")).browser[1:] == ("flag", "override")


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("firefox", "absolute path"),
        ("~nobody-here/data", "absolute path"),
        ("edge", "no directory"),
        ("~", 'no "Local State"'),
        ("~/data/Default", "inside the user-data directory"),
    ],
)
def test_an_invalid_choice_says_why(own_home, config, value, cause):
    (data_dir(own_home / "data") / "Default").mkdir()
    config.write_text(f"WEB_ACCESS_BROWSER={value}")
    assert source().browser is None
    with pytest.raises(errors.BadSetting, match=f"config.env is invalid: .*{cause}"):
        source().locate()


def test_each_attempt_starts_afresh_until_the_browser_is_pinned(config, tmp_path, listener):
    found = source()
    with pytest.raises(errors.NoBrowserChosen):
        found.locate()
    config.write_text(f"WEB_ACCESS_BROWSER={data_dir(tmp_path / 'a')}")
    with pytest.raises(errors.DebuggingNotEnabled, match="no DevToolsActivePort"):
        found.locate()
    data_dir(tmp_path / "a", "")
    with pytest.raises(errors.DebuggingNotEnabled, match="names no port"):
        found.locate()
    data_dir(tmp_path / "a", f"{free_port()}\n/devtools/browser/x")
    with pytest.raises(errors.BrowserOffline):
        found.locate()
    data_dir(tmp_path / "a", f"{listener}\n/devtools/browser/x")
    assert found.locate() == (f"ws://127.0.0.1:{listener}/devtools/browser/x", listener)
    found.pin()
    config.write_text(f"WEB_ACCESS_BROWSER={data_dir(tmp_path / 'b')}")
    data_dir(tmp_path / "a", f"{listener}\n/devtools/browser/y")
    assert found.locate().url.endswith("/y")


def test_an_unreadable_port_file_is_not_called_disabled(tmp_path, monkeypatch):
    def refuse(*_, **__):  # root can read any file, so the refusal is staged
        raise PermissionError(errno.EPERM, "Operation not permitted")

    found = source(data_dir(tmp_path / "a", "1\n/x"))
    found.pin()
    monkeypatch.setattr(Path, "read_text", refuse)
    with pytest.raises(errors.PortFileUnreadable, match="EPERM") as raised:
        found.locate()
    assert "WEB_ACCESS_CDP_PORT" in raised.value.next


def test_an_explicit_port_gets_its_path_from_the_browser(config, tmp_path, chromium):
    config.write_text(f"WEB_ACCESS_BROWSER={data_dir(tmp_path / 'a')}\nWEB_ACCESS_CDP_PORT={chromium.port}")
    assert source().locate().url == chromium.ws_url
    assert source(tmp_path / "a").locate().url == chromium.ws_url


def test_an_explicit_port_is_not_lent_to_a_browser_named_elsewhere(config, tmp_path, site, monkeypatch):
    config.write_text(f"WEB_ACCESS_BROWSER={data_dir(tmp_path / 'a')}\nWEB_ACCESS_CDP_PORT={site.port}")
    assert source().locate().url == f"ws://127.0.0.1:{site.port}/devtools/browser"  # after a 404
    with pytest.raises(errors.DebuggingNotEnabled):
        source(data_dir(tmp_path / "b")).locate()
    config.write_text(f"WEB_ACCESS_BROWSER={tmp_path / 'a'}")
    monkeypatch.setenv("WEB_ACCESS_CDP_PORT", str(site.port))
    with pytest.raises(errors.DebuggingNotEnabled):
        source().locate()


def test_a_failing_explicit_port_never_falls_back_to_the_file(config, tmp_path, listener):
    folder = data_dir(tmp_path / "a", f"{listener}\n/x")
    for port, error in ((free_port(), errors.BrowserOffline), ("9222x", errors.BadSetting)):
        config.write_text(f"WEB_ACCESS_BROWSER={folder}\nWEB_ACCESS_CDP_PORT={port}")
        with pytest.raises(error, match="WEB_ACCESS_CDP_PORT"):
            source().locate()


def test_a_profile_path_is_ours_unknown_or_anothers(tmp_path):
    found = source(data_dir(tmp_path / "data"))
    (tmp_path / "link").symlink_to(tmp_path / "data")
    assert found.verify(f"{tmp_path}/data/Profile 2") and found.verify(f"{tmp_path}/link/Default")
    assert not any(map(found.verify, (None, "", r"C:\Users\me\User Data\Default")))
    for other in (f"{tmp_path}/data-2/Default", f"{tmp_path}/data/nested/Default"):
        with pytest.raises(errors.WrongProfile, match=other):
            found.verify(other)


def test_the_survey_finds_packaged_browsers_and_skips_apps(own_home):
    browsers = [
        ".config/BraveSoftware/Brave-Browser",
        ".var/app/com.google.Chrome/config/google-chrome",
        "snap/chromium/common/chromium",
    ]
    for folder in browsers:
        data_dir(own_home / folder)
    (data_dir(own_home / ".config/ElectronApp") / "Local Storage").mkdir()
    (own_home / ".config/loop").symlink_to(own_home / ".config")
    assert [browser.id for browser in find_browsers()] == [str(own_home / folder) for folder in browsers]

import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discovery import config_file, paths
from discovery.errors import BadSetting
from discovery.settings import BROWSER_KEY, BROWSER_PORT_KEY, KEYS, Settings, load_settings

pytestmark = pytest.mark.pure

ROOT = Path(__file__).parents[2]


@pytest.fixture
def config(own_home):
    paths.config_file().parent.mkdir()
    return paths.config_file()


def test_the_example_and_the_manual_name_every_key_and_the_example_holds_the_defaults(config):
    example = (ROOT / "config.env.example").read_text()
    config.write_text(re.sub(r"(?m)^#(?=[A-Z_]+=)", "", example))
    keys = {*KEYS, BROWSER_KEY, BROWSER_PORT_KEY}
    assert set(config_file.read()) == keys
    assert load_settings()._replace(browser_settings=()) == Settings()
    assert set(re.findall(r"(?m)^\| `([A-Z_]+)`", (ROOT / "docs/configuration.md").read_text())) == keys


def test_the_environment_wins_unless_it_is_empty(config, monkeypatch):
    config.write_text("CDP_PROXY_PORT=4000\nCDP_PROXY_TOKEN=kept\n")
    monkeypatch.setenv("CDP_PROXY_PORT", " 5000 ")
    monkeypatch.setenv("CDP_PROXY_TOKEN", "")
    assert (load_settings().port, load_settings().token) == (5000, "kept")


@pytest.mark.parametrize(
    "text",
    [
        "WEB_ACCESS_BROWSER={}",
        "\ufeffWEB_ACCESS_BROWSER={}\r\n",
        "# a comment\r\rWEB_ACCESS_BROWSER={}\r",
        '  export\tWEB_ACCESS_BROWSER = "{}"  \n',
        "WEB_ACCESS_BROWSER='{}'",
        "WEB_ACCESS_BROWSER=“{}”",
        "web_access_browser=\u00a0{}\u3000",
        "WEB_ACCESS_BROWSER=old\nsome words\nOTHER=1\nWEB_ACCESS_BROWSER={}\n#WEB_ACCESS_BROWSER=later",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(config, text):
    value = r"C:\new\User Data #2\a=b\$HOME\浏览器"
    config.write_bytes(text.format(value).encode())
    assert config_file.read() == {BROWSER_KEY: value}


@settings(derandomize=True, database=None)
@given(st.text(st.characters(exclude_characters="\n")))
def test_a_quoted_value_is_literal(value):
    assert config_file.parse(f'CDP_PROXY_TOKEN="{value}"\n') == {"CDP_PROXY_TOKEN": value}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gbk"])
def test_another_encoding_is_refused_not_misread(config, encoding):
    config.write_text("CDP_PROXY_PORT=4000\n#中文\n", encoding=encoding)
    with pytest.raises(BadSetting, match="not UTF-8"):
        load_settings()


@pytest.mark.parametrize("line", ["CDP_PROXY_TOKEN hunter2", "CDP_PROXY_TOKEN: hunter2=="])
def test_a_malformed_line_is_named_but_not_shown(config, line):
    config.write_text(f"\n{line}\n")
    with pytest.raises(BadSetting, match="Line 2") as raised:
        load_settings()
    assert "hunter2" not in raised.value.message


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("CDP_CHALLENGE_ENABLED=Off", False),
        ("CDP_HANDOFF_MODE=Inline", "inline"),
        ("CDP_HANDOFF_MAX_ATTEMPTS=0", 0),
        ("CDP_RELAY_URL=https://relay.example/dsh-api/", "https://relay.example/dsh-api"),
        ("CDP_RELAY_BASE=api/v1/", "/api/v1"),
        ("CDP_RELAY_BASE=/", ""),
        (
            "CDP_RELAY_ALLOW=HTTP://LocalHost:80/, localhost:3000 https://[::1]:8443",
            ("http://localhost", "http://localhost:3000", "https://[::1]:8443"),
        ),
    ],
)
def test_values_are_normalised(config, line, value):
    config.write_text(line)
    assert getattr(load_settings(), KEYS[line.split("=")[0]][0]) == value


@pytest.mark.parametrize(
    "line",
    [
        *(f"CDP_PROXY_PORT={text}" for text in ("0", "65536", "-1", "0x50", "3_456", "3456 # default")),
        "CDP_TAB_IDLE_TIMEOUT=15m",
        "CDP_CHALLENGE_ENABLED=maybe",
        "CDP_RELAY_TRANSPORT=udp",
        "CDP_RELAY_URL=relay.example",
        "CDP_RELAY_URL=https://relay.example/api # ours",
        "CDP_RELAY_ALLOW=http://localhost:3000/only/this",
        "CDP_RELAY_ALLOW=*",
    ],
)
def test_a_bad_value_is_named_with_its_key_and_place(config, line):
    config.write_text(line)
    with pytest.raises(BadSetting, match=re.escape(f"{line} in {config} is invalid")):
        load_settings()


def test_a_bad_secret_is_not_shown(config):
    config.write_text("CDP_PROXY_TOKEN=hunter2密码")
    with pytest.raises(BadSetting, match="CDP_PROXY_TOKEN in") as raised:
        load_settings()
    assert "hunter2" not in raised.value.message


def test_bad_browser_keys_wait_until_connecting(config):
    config.write_text("WEB_ACCESS_BROWSER=nowhere\nWEB_ACCESS_CDP_PORT=abc")
    assert load_settings().browser_settings[-1] == (str(config), "nowhere", "abc")


def test_saving_keeps_other_lines_their_ends_and_a_link(config, tmp_path):
    real = tmp_path / "dotfiles.env"
    real.write_bytes("# 注释\r\nexport WEB_ACCESS_BROWSER=old\r\nOTHER=1".encode())
    config.symlink_to(real)
    config_file.save(BROWSER_KEY, "/new")
    assert real.read_bytes().decode() == "# 注释\r\nWEB_ACCESS_BROWSER=/new\r\nOTHER=1\r\n"
    assert config.is_symlink()


def test_our_folders_are_closed_to_other_users(own_home):
    previous = os.umask(0)
    try:
        folders = [paths.log_file().parent, paths.state_dir()]
    finally:
        os.umask(previous)
    assert [folder.stat().st_mode & 0o777 for folder in folders] == [0o700, 0o700]
    assert all(folder.is_relative_to(own_home) for folder in folders)

"""CDP_PROXY_TRACE shows the protocol's traffic, and nothing that was typed, shown or stored."""

import json
import re

import pytest

from cdp_proxy.connection.trace import masked
from tests.support.daemon import Daemon

PAGE = """<title>SECRET title</title><input id=name><input id=word type=password><input id=file type=file>
<button onclick="fetch('?SECRET=' + word.value, {method: 'POST', body: word.value}); console.log({SECRET: 1});
  prompt('SECRET question')">SECRET label</button><iframe name=SECRET></iframe>"""


def use_and_read_log(folder, chromium, site, **settings):
    url = site.page(PAGE, headers={"Set-Cookie": "SECRET=SECRET", "X-SECRET": "SECRET"}, host="trace.test")
    (upload := folder / "SECRET.txt").write_text("SECRET")
    with Daemon(folder / "home", chromium, **settings) as daemon:
        tab = daemon.open(url.replace("//", "//SECRET:SECRET@") + "?SECRET#SECRET", record=1)
        tab.ok("/navigate", url)
        tab.ok("/fill", {"#name": "SECRET", "#word": "SECRET"})
        tab.ok("/type", "SECRET中")
        tab.ok("/setFiles", {"selector": "#file", "files": [str(upload)]})
        assert "dialog" in tab.ok("/clickAt", "text=SECRET label")
        tab.ok("/dialog", "SECRET answer", accept=1)
        assert tab.eval("({SECRET: document.cookie, pin: 31415926535})")["SECRET"] == "SECRET=SECRET"
        tab.fails("script_error", "/eval", "throw Error('SECRET')")
        for path in ("/read", "/snapshot", "/logs", "/requests", "/screenshot", "/close"):
            tab.ok(path)
    (log,) = daemon.home.rglob("*.log")
    return log.read_text("utf-8")


def test_the_trace_shows_commands_replies_and_events_but_no_content(tmp_path, chromium, site):
    log = use_and_read_log(tmp_path, chromium, site, CDP_PROXY_TRACE="true")
    assert "SECRET" not in log.upper() and "中" not in log and "31415926535" not in log
    sent = [json.loads(line) for line in re.findall(r" -> (.*\})$", log, re.MULTILINE)]
    navigation = [each for each in sent if each["method"] == "Page.navigate"][-1]
    assert navigation["params"] == {"url": site.url("/***", "trace.test")}
    assert f' <- {{"id":{navigation["id"]},"result":' in log and '"name":"DOMContentLoaded"' in log
    assert '"value":"findClickPoint"' in log
    keys = [each["params"] for each in sent if each["method"] == "Input.dispatchKeyEvent"]
    assert len(keys) > 10 and {value for key in keys for name, value in key.items() if name != "type"} == {"***"}


def test_it_is_off_by_default(tmp_path, chromium, site):
    assert "Page." not in use_and_read_log(tmp_path, chromium, site)


@pytest.mark.pure
def test_text_under_an_unknown_key_is_masked_and_the_message_is_left_whole():
    message = {"id": 1, "method": "New.command", "params": {"novel": [{"words": "x"}], "url": "data:,x", "n": 2}}
    before = json.dumps(message)
    assert masked(message)["params"] == {"novel": [{"words": "***"}], "url": "***", "n": 2}
    assert json.dumps(message) == before

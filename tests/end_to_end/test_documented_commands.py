"""The commands in the manual work as they are written.

Blocks fenced as ```sh run in order, in one shell for each file; other blocks do not. The port, example.com and
/tmp/ are replaced by the test's own. `target=ID` and `id=HANDOFF` stand for the last ids that a reply gave.
Every address on example.com serves the shop below.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from PIL import Image

from cdp_proxy.operations.catalogue import OPERATIONS
from tests.support import recording_curl
from tests.support.chromium import Chromium, Screen
from tests.support.site import Site
from tests.support.waiting import TIMEOUT

ROOT = Path(__file__).parents[2]
SKILL = ROOT / "maintenance" / "SKILL.md"
SHOP = """<title>Example Domain</title><h1>Example Domain</h1><p>This shop sells tea.</p>
<h2>Prices</h2><p>The price of a pot is 3.00.</p>
<h2>Order</h2><form action=/thanks method=post>
<label>Email <input name=email></label> <label>Size <select name=size><option>S<option>M</select></label>
<label><input type=checkbox name=gift> Gift</label> <button>Continue</button></form>
<a href=/more>Learn more</a>"""


class EveryPath(dict):
    def get(self, path):
        return super().get(path, lambda _: (200, {}, SHOP))


@pytest.fixture
def shop():
    with Site() as site:
        site.routes = EveryPath()
        site.page("<title>Ordered</title><h1>Thank you</h1><p>The tea is on its way.", path="/thanks")
        yield site


def run_blocks(document, terminal, shop, folder):
    """Fails at a command that fails or a reply that reports a failure. Returns the bodies of the replies by path."""
    blocks = re.findall(r"^ *```sh\n(.*?)^ *```$", document.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    assert blocks, f"{document.name} has no block fenced as sh"
    ours = {"3456": str(terminal.port), "/tmp/": f"{folder}/"}
    script = re.sub(
        r"\b3456\b|/tmp/|(?:https?://)?(?:www\.)?example\.com",
        lambda found: ours.get(found[0]) or shop.url("", "example.test"),
        "".join(blocks),
    )
    log = folder / "replies.jsonl"
    log.touch()
    curl = [sys.executable, "-P", recording_curl.__file__, shutil.which("curl"), str(log)]
    terminal.put_on_path("curl", f'exec {shlex.join(curl)} "$@"')
    terminal.put_on_path("cdp-proxy", f'exec {shlex.join(terminal.program)} "$@"')
    done = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", script],
        env=terminal.env,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        timeout=6 * TIMEOUT,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    bodies = {}
    for reply in map(json.loads, log.read_text().splitlines()):
        assert reply["status"] in (200, 202), reply
        assert not re.search(r'"code":"|"(?:ok|success)":false|Note: ', reply["body"]), reply
        bodies.setdefault(urlsplit(reply["url"]).path, []).append(reply["body"])
    return bodies


def test_the_readme_gets_a_new_user_to_a_fetched_page(terminal, shop, tmp_path):
    bodies = run_blocks(ROOT / "README.md", terminal, shop, tmp_path)
    assert "This shop sells tea." in bodies["/fetch"][0]


def test_the_first_task_orders_tea_with_the_replies_that_it_shows(terminal, shop, tmp_path):
    page = ROOT / "docs" / "first-task.md"
    bodies = run_blocks(page, terminal, shop, tmp_path)
    (order,) = (visit for visit in shop.visits if visit.method == "POST")
    assert parse_qs(order.body.decode()) == {"email": ["me@example.org"], "size": ["M"], "gift": ["on"]}
    for path in ("/snapshot", "/fill", "/read", "/close"):
        assert bodies[path][0].replace(shop.url("", "example.test"), "https://example.com") in page.read_text("utf-8")


def test_the_commands_for_connecting_an_agent(terminal, shop, tmp_path):
    run_blocks(ROOT / "docs" / "agents.md", terminal, shop, tmp_path)
    assert (terminal.home / ".claude/skills/cdp-proxy/SKILL.md").read_bytes() == SKILL.read_bytes()


def test_the_skills_commands_read_order_and_hand_off(terminal, shop, tmp_path):
    with Screen() as screen, Chromium(tmp_path / "browser", screen) as browser:
        terminal.choose(browser.data_dir)
        bodies = run_blocks(SKILL, terminal, shop, tmp_path)
        left = [tab["targetId"] for tab in terminal.api.ok("/targets", agent="me")]
    whole, found, several = bodies["/fetch"]
    assert "sells tea" in whole and "3.00" in found and "sells tea" not in found
    assert ["sells tea" in json.loads(line)["markdown"] for line in several.splitlines()] == [True, True]
    assert re.search(r'e\d+ button "Continue"', bodies["/snapshot"][0])
    (order,) = (visit for visit in shop.visits if visit.method == "POST")
    assert parse_qs(order.body.decode()) == {"email": ["ann@mail.test"], "size": ["M"], "gift": ["on"]}
    assert "on its way" in json.loads(bodies["/batch"][0])["results"][-1]["text"]
    assert json.loads(bodies["/eval"][0]) == {"value": "Ordered"}
    with Image.open(tmp_path / "page.png") as image:
        assert image.format == "PNG"
    assert [json.loads(body)["status"] for body in bodies["/handoff"]] == ["pending", "cleared"]
    handed_over = json.loads(bodies["/handoff"][0])["targetId"]
    assert json.loads(bodies["/close"][0])["kept"] == left == [handed_over]


def test_the_skill_is_short_and_has_its_front_matter():
    text = SKILL.read_text("utf-8")
    before, front_matter, _ = text.split("---\n", 2)
    fields = yaml.safe_load(front_matter)
    assert (before, fields["name"]) == ("", "cdp-proxy") and 0 < len(fields["description"]) <= 1024
    assert len(text) <= 7000


def test_the_skills_table_names_only_what_exists():
    rows = re.findall(r"^\| (`.*?)\|(.*?)\|(.*?)\|$", SKILL.read_text("utf-8"), re.MULTILINE)
    assert rows
    for row in rows:
        plain = [re.sub(r"\(.*?\)|; `await`.*", "", cell) for cell in row]
        names, body, options = (set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", cell)))) for cell in plain)
        operations = [OPERATIONS[name] for name in names]
        assert body == {name for each in operations for name in each.body_names}, row
        assert options - names <= {name for each in operations for name in each.option_names}, row

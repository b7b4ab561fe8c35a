"""The package does its main job when installed outside the checkout."""

import asyncio
import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.support.commands import Terminal
from tests.support.mcp import mcp_tools

ROOT = Path(__file__).parents[2]
PAGE = """<body style="background: rgb(0, 128, 0)">
<button onclick="document.title = 'trusted: ' + event.isTrusted">Go</button>"""

pytestmark = pytest.mark.long


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def from_wheel(folder):
    """Built by way of the source archive, so that a file missing from either is noticed."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl")).as_uri()


def from_git(folder):
    """A repository of what git would take from the working tree, so that uncommitted work is tested too."""
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", ".venv", "node_modules", ".*_cache"))
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "--message", "Everything"]):
        run(*git, *words, cwd=folder)
    return f"git+{folder.as_uri()}".replace("///", "//localhost/")  # pip wants a host beside an extra


async def title_through_mcp(terminal, tab):
    async with mcp_tools(terminal.env, program=terminal.program) as tools:
        return await tools.json("eval", target=tab.id, expression="document.title")


@pytest.mark.timeout(600)
@pytest.mark.parametrize("package", [from_wheel, from_git])
def test_an_installed_copy_serves_curl_the_dashboard_the_skill_and_mcp(package, site, tmp_path):
    programs = tmp_path / "venv" / "bin"
    run(sys.executable, "-m", "venv", "--without-pip", programs.parent)
    pip = [sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-compile"]
    pip += ["--constraint", ROOT / "requirements-dev.lock"]
    source = package(tmp_path / "source")
    run(*pip, source)

    with Terminal(tmp_path / "home", [programs / "cdp-proxy"]) as terminal:
        terminal.ok("check-deps", "--launch")
        (daemon,) = terminal.daemons()
        assert Path(daemon.cmdline()[0]).parent == programs
        tab = terminal.api.open(site.page(PAGE))
        tab.ok("/clickAt", "button")
        assert tab.eval("document.title") == "trusted: true"
        with Image.open(io.BytesIO(tab.ok("/screenshot"))) as image:
            assert image.convert("RGB").getpixel((300, 300)) == (0, 128, 0)
        dashboard_files = re.findall(r'(?:src|href)="(?![#a-z]+:|#)/?([^"]+)"', terminal.api.ok("/"))
        assert dashboard_files and all(terminal.api.ok(f"/{name}") for name in dashboard_files)
        assert "/fetch" in terminal.api.ok("/openapi.json")["paths"]
        assert terminal.ok("skill").out == (ROOT / "maintenance" / "SKILL.md").read_text("utf-8")
        without_extra = terminal.run("mcp")
        assert without_extra.code == 1 and "[mcp]" in without_extra.err
        run(*pip, f"cdp-proxy[mcp] @ {source}")
        shutil.rmtree(tmp_path / "source")
        assert asyncio.run(title_through_mcp(terminal, tab)) == {"value": "trusted: true"}
        terminal.ok("stop", "--force")

"""skill: print or install the page that teaches an agent the API."""

import sys
from argparse import Namespace
from importlib import resources
from pathlib import Path

SKILL_FILE = "SKILL.md"


def run(options: Namespace) -> int:
    content = resources.files("maintenance").joinpath(SKILL_FILE).read_bytes()
    if options.install is None:
        sys.stdout.buffer.write(content)
        return 0
    target = Path(options.install).expanduser() / SKILL_FILE
    if target.exists() and _name_line(target.read_bytes()) != _name_line(content):
        raise FileExistsError(f"{target} is another skill's; give cdp-proxy a folder of its own")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)
    print(f"Installed {target}")
    return 0


def _name_line(skill: bytes) -> bytes | None:
    return next((line for line in skill.splitlines() if line.startswith(b"name:")), None)

"""Stands in for curl in documented commands: `recording_curl.py CURL LOG ARGUMENTS...`.

It fills in `target=ID` and `id=HANDOFF` from earlier replies, as a reader would, and logs each reply.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

PLACEHOLDERS = {"target=ID": "targetId", "id=HANDOFF": "handoffId"}


def main(curl, log, *arguments):
    log = Path(log)
    earlier = "".join(json.loads(line)["body"] for line in log.read_text().splitlines())
    for placeholder, field in PLACEHOLDERS.items():
        if seen := re.findall(rf'"{field}":"([^"]+)"', earlier):
            filled = f"{placeholder.partition('=')[0]}={seen[-1]}"
            arguments = [re.sub(rf"\b{placeholder}\b", filled, each) for each in arguments]
    summary = "%{stderr}\n%{http_code} %{url_effective}"
    done = subprocess.run([curl, *arguments, "--noproxy", "*", "--write-out", summary], capture_output=True)
    status, url = done.stderr.decode().splitlines()[-1].split(" ", 1)
    with log.open("a") as file:
        print(json.dumps({"url": url, "status": int(status), "body": done.stdout.decode(errors="replace")}), file=file)
    sys.stdout.buffer.write(done.stdout)
    return done.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

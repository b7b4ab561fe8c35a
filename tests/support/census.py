"""The daemon, with a signal handler that counts what it still holds."""

import asyncio
import gc
import json
import os
import signal
import sys
from collections import Counter
from pathlib import Path

from cdp_proxy.__main__ import main

WATCHED = ("Connection", "Session", "Browser", "Tab", "TabRecord", "Frame", "Document", "Call")


def take_census(*_):
    gc.collect()
    ours = [each for each in gc.get_objects() if str(type(each).__module__).startswith("cdp_proxy")]
    counts = Counter(type(each).__name__ for each in ours if type(each).__name__ in WATCHED)
    sessions = [each for each in ours if type(each).__name__ == "Session"]
    counts["listeners"] = sum(len(group) for each in sessions for group in each._listeners.values())
    counts["tasks"] = len(asyncio.all_tasks())
    Path(os.environ["CENSUS_FILE"]).write_text(json.dumps(counts))


if __name__ == "__main__":
    signal.signal(signal.SIGUSR1, take_census)
    sys.exit(main())

"""Memory while `/fetch` reads 500 addresses (the Python manual's pages of up to 30 kB), after 40 for warm-up.
The browser's is that of all its processes, with shared pages counted once."""

import json
import time

from benchmarks.pages import docs_paths, last_heading
from benchmarks.processes import family_mb, resident_mb
from benchmarks.report import Goal, Report
from benchmarks.rig import Rig
from benchmarks.timing import require


def run(rig: Rig, report: Report) -> None:
    total = 50 if rig.quick else 500
    rows = [["Warm-up", *_fetch(rig, docs_paths(40, 30_000))]]
    paths = docs_paths(total, 30_000)
    rows += [[total // 5 * (part + 1), *_fetch(rig, paths[part::5])] for part in range(5)]
    report.table(["Addresses", "ms each", "Daemon, MB", "Browser, MB"], rows)
    (_, _, daemon_before, browser_before), (_, _, daemon, browser) = rows[0], rows[-1]
    report.target(f"Daemon after {total} addresses", daemon, "MB", Goal(over=5, worded=True), "warm", daemon_before)
    flat = Goal(times=1.25, worded=True)
    report.target(f"Browser after {total} addresses", browser, "MB", flat, "warm", browser_before)


def _fetch(rig: Rig, paths: list[str]) -> list[float]:
    words = {rig.docs.url(path): last_heading(path) for path in paths}
    started = time.perf_counter()
    reply = rig.curl.ok("/fetch", "\n".join(words), limit=0)
    took = time.perf_counter() - started
    for line in map(json.loads, reply.strip().split("\n")):
        require(words.pop(line["url"]) in line.get("markdown", ""), line)
    require(not words, f"no reply for {list(words)}")
    time.sleep(1)  # for the closed tabs' processes to end
    return [1000 * took / len(paths), resident_mb(rig.daemon.process.pid), family_mb(rig.browser.process.pid)]

"""Prints Markdown tables. Exits 1 if a section broke or cdp-proxy gave a wrong result; a missed target is only said."""

import argparse
import importlib
import os
import platform
import signal
import subprocess
import sys
import time
import traceback

import psutil

from benchmarks.peer import install_peer
from benchmarks.report import Report
from benchmarks.rig import Rig
from cdp_proxy import __version__
from tests.support.chromium import Person

SECTIONS = "calls footprint interfaces reading memory seeing tasks load scaling relay"


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"default: {SECTIONS}")
    parser.add_argument("--headless", action="store_true", help="default: headed, on a virtual screen")
    parser.add_argument("--quick", action="store_true", help="few repeats: to see that it works, not to quote")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in SECTIONS.split()]:
        parser.error(f"no section is called {unknown[0]}; choose from: {SECTIONS}")
    return options


def describe_machine(options: argparse.Namespace, report: Report) -> None:
    load = psutil.getloadavg()[0]
    peer = subprocess.check_output([install_peer(), "--version"], text=True).strip()
    with Rig(headless=True, quick=True) as rig, Person(rig.new_browser()) as person:
        browser = person.send("Browser.getVersion")["product"].partition("/")[2]
    memory = psutil.virtual_memory().total / 2**30
    rows = [
        ["Machine", f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB"],
        ["Load before the run", f"{load:.2f}"],
        ["Chromium", f"{browser}, {'headless' if options.headless else 'headed under Xvfb'}"],
        ["cdp-proxy", f"{__version__}, Python {platform.python_version()}"],
        ["Peer", peer],
        ["Command", " ".join(["`python -m benchmarks", *sys.argv[1:]]) + "`"],
    ]
    report.table(["Set-up", ""], rows)
    report.say(
        "Contenders take turns, after a warm-up; times are medians, and every timed call's result is checked. "
        "Where a target is an aim in words (linear, flat, no stall), the number put on it is marked †."
    )


def main() -> int:
    options = parse()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the browsers are ended too
    report = Report()
    describe_machine(options, report)
    for name in options.sections or SECTIONS.split():
        section = importlib.import_module(f"benchmarks.sections.{name}")
        report.say(f"## {name}\n\n{' '.join(section.__doc__.split())}")
        started = time.monotonic()
        try:
            with Rig(options.headless, options.quick) as rig:
                section.run(rig, report)
        except Exception as error:
            traceback.print_exc()
            report.failure(f"the rest of {name}", error, ours=True)
        report.end_section()
        print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    report.summarise()
    return 1 if report.faults else 0


if __name__ == "__main__":
    sys.exit(main())

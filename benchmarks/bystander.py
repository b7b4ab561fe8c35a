"""Another agent, evaluating in its own tab every 10 ms. Arguments: the daemon's port, the tab.

It is a process, as a thread would wait for the benchmark's own parsing. For each line on stdin it prints
its worst time in ms since the last.
"""

import select
import sys

from benchmarks.clients import KeptAlive
from benchmarks.timing import small_eval
from tests.support.daemon import Client, Tab


def main(port: str, target: str) -> None:
    tab = Tab(KeptAlive(Client(int(port))), target)
    attempt = small_eval(tab.eval)
    while True:
        worst = attempt.milliseconds()
        while not select.select([sys.stdin], [], [], 0.01)[0]:
            worst = max(worst, attempt.milliseconds())
        if not sys.stdin.readline():
            return
        print(worst, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

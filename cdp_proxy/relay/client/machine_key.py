"""`cdp-proxy relay-key`: the key with which this machine's daemon dials a relay."""

import argparse
import contextlib
import os
import sys

from cdp_proxy.relay.protocol.credentials import KEY_SHAPE, KeyFileError, draft_beside, new_key
from discovery.paths import state_dir


def machine_key() -> str:
    """Made on first use. Of several processes that race to make it, all get the winner's."""
    try:
        path = state_dir() / "machine.key"
        if not path.exists():
            with draft_beside(path, new_key("cdpk") + "\n") as draft, contextlib.suppress(FileExistsError):
                os.link(draft, path)
        key = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise KeyFileError(f"This machine's relay key cannot be read or made: {error}.") from None
    if not KEY_SHAPE.fullmatch(key):
        raise KeyFileError(f"{path} does not hold a key. Delete it to get a new one, then pair again.")
    return key


def main() -> int | str:
    argparse.ArgumentParser(prog="cdp-proxy relay-key", description="Prints this machine's relay key.").parse_args()
    try:
        print(machine_key())
    except KeyFileError as error:
        return str(error)
    return 0


if __name__ == "__main__":
    sys.exit(main())

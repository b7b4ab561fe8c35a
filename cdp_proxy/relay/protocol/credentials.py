"""What the machine's key and the relay's key file share: making, naming and safely writing secrets."""

import contextlib
import hashlib
import os
import re
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

KEY_SHAPE = re.compile(r"[!-~]{16,200}")


class KeyFileError(Exception):
    pass


def new_key(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(32)}"


def digest_of(key: str) -> str:
    return hashlib.sha256(key.encode("utf-8", "backslashreplace")).hexdigest()


def fingerprint_of(digest: str) -> str:
    """Names a key without giving it away. It is also the machine's instanceId."""
    return digest[:16]


@contextlib.contextmanager
def draft_beside(path: Path, text: str) -> Iterator[Path]:
    """An owner-only file that is whole on the disk, for the caller to move into place."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)

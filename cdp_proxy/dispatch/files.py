"""Files that callers name: where a capture may be written, and what may be uploaded."""

import os
import stat
import tempfile
from collections import deque
from pathlib import Path

from cdp_proxy.errors import BadRequest, FileExists

_SIGNATURES = {"image": (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"), "application": (b"%PDF-",)}
_REMEMBERED_FILES = 10_000


def _absolute(text: str) -> Path:
    try:
        name = os.fsencode(text)
    except UnicodeEncodeError:
        raise BadRequest(f"{text[:300]!r} holds half a character, so it cannot name a file.") from None
    if b"\0" in name or not Path(text).is_absolute():
        raise BadRequest(f"{text[:300]!r} is not an absolute path.")
    return Path(text)


def existing_file(text: str) -> str:
    path = _absolute(text)
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise BadRequest(f"{path} is not a file.")
        path.open("rb").close()
    except OSError as error:
        raise BadRequest(f"{text[:300]} cannot be read: {error.strerror}.") from None
    return text


def _in_temp_folder(path: Path) -> bool:
    # On macOS, people write to /tmp although the temp folder is elsewhere.
    folders = [tempfile.gettempdir(), *(["/tmp"] if os.name == "posix" else [])]
    return any(path.is_relative_to(Path(folder).resolve()) for folder in folders)


class OutputFiles:
    def __init__(self) -> None:
        self._written: deque[tuple[Path, int]] = deque(maxlen=_REMEMBERED_FILES)

    def check(self, text: str, media_type: str, overwrite: bool) -> Path:
        """The path to write, if writing there destroys nothing that could matter."""
        given = _absolute(text)
        try:
            path = given.parent.resolve(strict=True) / given.name
            if path.is_dir():
                raise BadRequest(f"{given} is a folder; name a file in it.")
            if os.path.lexists(path) and not overwrite and not self._is_replaceable(path, media_type):
                raise FileExists(f"{given} exists, and is not an earlier capture.")
        except (OSError, RuntimeError) as error:
            raise BadRequest(f"{text[:300]} cannot be written: {getattr(error, 'strerror', error)}.") from None
        return path

    def write(self, text: str, data: bytes, media_type: str, overwrite: bool) -> None:
        """Atomic, and readable by the owner alone: the page may be a logged-in one."""
        path = self.check(text, media_type, overwrite)
        try:
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".cdp-proxy-") as folder:
                draft = Path(folder, "draft")
                draft.write_bytes(data)
                draft.chmod(0o600)
                draft.replace(path)
            self._written.append((path, path.stat().st_mtime_ns))
        except OSError as error:
            raise BadRequest(f"{text[:300]} cannot be written: {error.strerror}.") from None

    def _is_replaceable(self, path: Path, media_type: str) -> bool:
        found = path.lstat()
        if not stat.S_ISREG(found.st_mode):
            return False
        with path.open("rb") as file:
            same_kind = file.read(8).startswith(_SIGNATURES[media_type.partition("/")[0]])
        return same_kind and (_in_temp_folder(path) or (path, found.st_mtime_ns) in list(self._written))

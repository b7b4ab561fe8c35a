"""The key file, which is all that the relay stores, and the keys that wait to be allowed."""

import hmac
from pathlib import Path
from time import time
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints, ValidationError

from cdp_proxy.errors import Busy, ProxyError
from cdp_proxy.json_codec import Json
from cdp_proxy.relay.protocol.credentials import KeyFileError, digest_of, draft_beside, fingerprint_of, new_key
from cdp_proxy.relay.protocol.errors import UnknownKey

MAX_KEYS = 10_000
MAX_PENDING = 100
PENDING_LIFETIME_MS = 300_000  # five times a daemon's longest wait between attempts

Digest = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]


def now_ms() -> int:
    return round(time() * 1000)


class PairedKey(BaseModel):
    sha256: Digest
    label: str
    addedAt: int


class _KeyFile(BaseModel):
    version: Literal[1]
    adminSha256: Digest | None = None
    keys: list[PairedKey]


class Keys:
    """A change reaches the disk before it takes effect, so what was answered with 200 survives a kill."""

    def __init__(self, path: Path, admin_key: str) -> None:
        self._path = path
        stored = self._read()
        self._made_admin = stored.adminSha256
        self._admin = digest_of(admin_key) if admin_key else stored.adminSha256
        self.paired = {fingerprint_of(each.sha256): each for each in stored.keys}

    def make_admin_key_if_none(self) -> str | None:
        if self._admin:
            return None
        key = new_key("cdpa")
        self._admin = self._made_admin = digest_of(key)
        self._save(self.paired)
        return key

    def is_admin(self, key: str) -> bool:
        return hmac.compare_digest(digest_of(key), self._admin or "")

    def is_paired(self, digest: str) -> bool:
        known = self.paired.get(fingerprint_of(digest))
        return known is not None and hmac.compare_digest(known.sha256, digest)

    def add(self, digest: str, label: str) -> None:
        """Adding a key again changes only its label."""
        known = self.paired.get(fingerprint_of(digest))
        if known is None and len(self.paired) >= MAX_KEYS:
            raise Busy(f"The relay holds {MAX_KEYS} keys, which is the limit.", next="Remove some.")
        if known:
            entry = PairedKey(sha256=digest, label=label or known.label, addedAt=known.addedAt)
        else:
            entry = PairedKey(sha256=digest, label=label, addedAt=now_ms())
        self._save(self.paired | {fingerprint_of(digest): entry})

    def remove(self, fingerprint: str) -> None:
        if fingerprint not in self.paired:
            raise UnknownKey("The relay holds no such key.", next="GET /keys lists them.")
        self._save({name: each for name, each in self.paired.items() if name != fingerprint})

    def _read(self) -> _KeyFile:
        try:
            return _KeyFile.model_validate_json(self._path.read_text("utf-8-sig", "replace"))
        except FileNotFoundError:
            return _KeyFile(version=1, keys=[])
        except ValidationError as invalid:
            problem = invalid.errors()[0]
            cause = " ".join((*map(str, problem["loc"]), problem["msg"]))
            raise KeyFileError(
                f"{self._path} is not a key file of format version 1 ({cause}). It was left as it is."
            ) from None

    def _save(self, paired: dict[str, PairedKey]) -> None:
        content = _KeyFile(version=1, adminSha256=self._made_admin, keys=list(paired.values()))
        try:
            with draft_beside(self._path, content.model_dump_json(indent=1) + "\n") as draft:
                draft.replace(self._path)
        except OSError as error:
            raise ProxyError(f"The key file cannot be written: {error.strerror}. Nothing changed.") from None
        self.paired = paired


class Pending:
    """Unknown keys that have dialled lately. A stranger cannot push one out by trying many."""

    def __init__(self) -> None:
        self._entries: dict[str, Json] = {}  # by digest

    def listed(self) -> list[Json]:
        oldest = now_ms() - PENDING_LIFETIME_MS
        self._entries = {key: each for key, each in self._entries.items() if each["lastSeen"] > oldest}
        return list(self._entries.values())

    def note(self, digest: str, name: str, address: str | None) -> Json | None:
        """The key's entry, or None if the list is full."""
        if len(self.listed()) >= MAX_PENDING and digest not in self._entries:
            return None
        fresh = {"fingerprint": fingerprint_of(digest), "firstSeen": now_ms(), "attempts": 0}
        entry = self._entries.setdefault(digest, fresh)
        entry.update(name=name, address=address, lastSeen=now_ms(), attempts=entry["attempts"] + 1)
        return entry

    def find(self, fingerprint: str) -> tuple[str, Json]:
        for digest, entry in self._entries.items():
            if entry["fingerprint"] == fingerprint:
                return digest, entry
        raise UnknownKey("No pending key has that fingerprint.", next="GET /pending lists them.")

    def drop(self, digest: str) -> None:
        self._entries.pop(digest, None)

    def clear(self) -> None:
        self._entries.clear()

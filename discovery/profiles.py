"""Which of a browser's profiles agents work in."""

import json
from pathlib import Path, PureWindowsPath


class ProfilePin:
    """The profile that WEB_ACCESS_PROFILE names, by folder or display name; or else the first that is offered."""

    def __init__(self, wanted: str) -> None:
        self._wanted = wanted
        self.folder = self.name = ""
        self.found = False
        self.context_id: str | None = None  # the browser's name for it, when it was last found

    @property
    def label(self) -> str:
        return json.dumps(self.name or self._wanted, ensure_ascii=False)

    def accepts(self, profile_path: str) -> bool:
        """Pins the first that fits. The path is empty when the browser will not say."""
        folder = PureWindowsPath(profile_path).name  # it takes either slash, as is needed under WSL
        if self.folder:
            return folder == self.folder
        name = _display_name(Path(profile_path)) or folder
        if self._wanted and self._wanted.casefold() not in (folder.casefold(), name.casefold()):
            return False
        self.folder, self.name = folder, name
        return True


def _display_name(profile: Path) -> str:
    try:
        state = json.loads((profile.parent / "Local State").read_bytes())
        return str(state["profile"]["info_cache"][profile.name]["name"])
    except (OSError, ValueError, LookupError, TypeError):
        return ""

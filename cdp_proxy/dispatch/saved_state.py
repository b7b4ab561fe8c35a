"""What the next daemon on this port must know, however this one ends: the pause, and the tabs to take back."""

import logging
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

log = logging.getLogger(__name__)

Pauser = Literal["local", "remote"]


class SavedTab(BaseModel):
    """The fields of a TabRecord that must outlast the daemon."""

    id: str
    tab_target_id: str | None
    agent: str | None
    agent_input_until: int
    remote: bool


class SavedState(BaseModel):
    version: Literal[1] = 1
    paused_by: list[Pauser] = []
    tabs: list[SavedTab] = []


class StateFile:
    def __init__(self, path: Path) -> None:
        """One that cannot be read may have held a pause, so the daemon starts paused."""
        self._path = path
        try:
            self.state = SavedState.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            self.state = SavedState()
        except (OSError, ValidationError):
            self.state = SavedState(paused_by=["local"])

    def save(self, state: SavedState) -> None:
        if state == self.state:
            return
        draft = self._path.with_suffix(".draft")
        try:
            draft.write_text(state.model_dump_json(), encoding="utf-8")
            draft.replace(self._path)
            self.state = state
        except OSError as error:
            log.error("%s cannot be written: %s", self._path, error.strerror)

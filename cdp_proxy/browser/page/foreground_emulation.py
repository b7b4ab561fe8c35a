"""Makes a background tab behave like a front one, and stops that while the person has the tab."""

import json
from collections.abc import Callable

from cdp_proxy.browser.page.bundle import STANDALONE
from cdp_proxy.browser.page.isolated_world import WORLD
from cdp_proxy.browser.page.record import TabRecord
from cdp_proxy.browser.page.sessions import SessionGroup
from cdp_proxy.concurrency import Lease

# No frame is ever sent; asking for them is what keeps a hidden tab's compositor running.
_SCREENCAST = {"format": "jpeg", "quality": 1, "maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1_000_000}
_AWAKE_LINGER = 30.0
_PAINTING_LINGER = 2.0
_ADD_SCRIPT = "Page.addScriptToEvaluateOnNewDocument"


class ForegroundEmulation:
    """`awake` runs the page's timers and observers; `painting`, which costs CPU, also its input and pixels."""

    def __init__(self, sessions: SessionGroup, record: TabRecord, steady: Callable[[], bool]) -> None:
        """A renderer can crash if focus emulation is switched during a navigation, so that waits for `steady`."""
        self._sessions, self._record, self._steady = sessions, record, steady
        self.focus_unconfirmed = False
        self._applied = {"focus": False, "screencast": False, "chooser": False}
        self.awake = Lease(self.apply, self.apply, _AWAKE_LINGER)
        self.painting = Lease(self.apply, self.apply, _PAINTING_LINGER)
        self.acting = Lease(self.apply, self.apply, _PAINTING_LINGER)  # what the page does now is our doing
        if record.ownership.managed:  # an earlier connection may have muted it
            self._set_prompts_muted(record.ownership.disposable)
        if record.ownership.disposable:
            sessions.send_to_all(_ADD_SCRIPT, source=f"({STANDALONE['ask_before_print']})()")
        self.apply()

    def apply(self) -> None:
        """Brings the browser in line with the leases and the record."""
        ownership, sessions = self._record.ownership, self._sessions
        wanted = {
            "focus": ownership.may_use and (ownership.managed or self.awake.active),
            "screencast": ownership.may_use and self.painting.active,
            "chooser": ownership.agent_opens_popups(self.acting.active),
        }
        if not self._steady():
            wanted["focus"] = self._applied["focus"]
        changed = {name for name in wanted if wanted[name] != self._applied[name]}
        self._applied = wanted
        if "focus" in changed:
            sessions.send_to_all("Emulation.setFocusEmulationEnabled", enabled=wanted["focus"])
            self.focus_unconfirmed = True
        if "chooser" in changed:  # the native file dialog would take the person's focus
            sessions.send_to_all("Page.setInterceptFileChooserDialog", enabled=wanted["chooser"])
        if "screencast" in changed:
            if wanted["screencast"]:
                sessions.page.post("Page.startScreencast", **_SCREENCAST)
            else:
                sessions.page.post("Page.stopScreencast")

    def restart_painting(self) -> None:
        """A crash ends the screencast."""
        self._applied["screencast"] = False
        self.apply()

    def person_has_seen(self) -> None:
        self._set_prompts_muted(False)
        self.apply()

    def close(self) -> None:
        self.awake.cancel_timer()
        self.painting.cancel_timer()
        self.acting.cancel_timer()

    def _set_prompts_muted(self, muted: bool) -> None:
        """The beforeunload dialog brings its tab to the front, however soon it is answered."""
        source = f"({STANDALONE['guard_tab']})(...{json.dumps([self._record.id, muted])})"
        self._sessions.send_to_all(_ADD_SCRIPT, source=source, worldName=WORLD, runImmediately=True)

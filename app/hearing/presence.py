"""Whether the screen is locked, the machine is on battery, or the user is presenting."""

import threading
from itertools import count

from autoclawd.app.events import PresentingChanged, Publish
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.platform import Platform

POLL_SECONDS = 1
POLLS_BETWEEN_BATTERY_READINGS = 15


class Presence:
    """Watches the state of the machine that hearing and notices adapt to."""

    def __init__(self, platform: Platform, settings: SettingsFile, publish: Publish) -> None:
        self._platform = platform
        self._settings = settings
        self._publish = publish
        self._lock = threading.Lock()
        self._is_chosen = self._is_full_screen = self._is_waved_off = False
        self.is_locked = self.is_on_battery = self.is_presenting = False

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        try:
            for poll in count():
                self.is_locked = self._platform.is_locked()
                if poll % POLLS_BETWEEN_BATTERY_READINGS == 0:
                    self.is_on_battery = self._platform.is_on_battery()
                is_wanted = self._settings.current.privacy.hide_in_full_screen
                self._is_full_screen = is_wanted and self._platform.is_full_screen()
                self._is_waved_off &= self._is_full_screen
                self._announce()
                if stop.wait(POLL_SECONDS):
                    return
        finally:
            self._platform.close()

    def present(self, is_on: bool) -> None:
        """Switching it off in full screen holds until that full screen ends."""
        self._is_chosen = is_on
        self._is_waved_off = not is_on and self._is_full_screen
        self._announce()

    def _announce(self) -> None:
        with self._lock:
            is_presenting = self._is_chosen or (self._is_full_screen and not self._is_waved_off)
            if is_presenting != self.is_presenting:
                self.is_presenting = is_presenting
                self._publish(PresentingChanged(is_presenting))

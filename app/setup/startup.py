"""Start at login, and again after a crash."""

import logging
import sys
import threading
from collections.abc import Mapping
from contextlib import ExitStack

from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.events import Bus, HealthChanged, Publish, SettingsChanged
from autoclawd.app.loops import turns
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.children import child
from autoclawd.app.system.guardian import CRASHES
from autoclawd.app.system.login import app_command, login_entry

log = logging.getLogger(__name__)


class Startup:
    """Keeps the system's login entry in step with the setting."""

    def __init__(self, home: Home, settings: SettingsFile, environment: Mapping[str, str], bus: Bus) -> None:
        self._home = home
        self._settings = settings
        self._environment = environment
        self._bus = bus
        self._lock = threading.Lock()

    def register(self) -> None:
        """Make the system's entry agree with the setting, and with where the app now is."""
        entry = login_entry(self._home.path, self._environment)
        with self._lock:
            entry.add(self._command) if self._settings.current.startup.at_login else entry.remove()

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        if crashes := self._environment.get(CRASHES):
            log.warning("Started again after a crash (%s in a row)", crashes)
        was_on = None
        with self._bus.alarm(SettingsChanged) as changed, ExitStack() as guarding:
            for _ in turns(changed, stop):
                if was_on != (is_on := self._settings.current.startup.at_login):
                    was_on = is_on
                    guarding.close()
                    if is_on:
                        windows = ["--headless"] * ("--headless" in sys.argv)
                        guarding.enter_context(child("autoclawd.app.system.guardian", *self._command, *windows))
                    publish(HealthChanged("start at login", self._problem()))

    @property
    def _command(self) -> list[str]:
        return [*app_command(), "run", "--home", str(self._home.path)]

    def _problem(self) -> str | None:
        try:
            self.register()
        except (UserError, OSError) as error:
            return f"Start at login could not be changed. {explain(error)}"
        return None

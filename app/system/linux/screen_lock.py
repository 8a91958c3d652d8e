"""Whether the screen is locked, by logind's hint or by the desktop's screen saver."""

import time
from collections.abc import Callable, Sequence

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.linux.dbus import PROPERTIES, BusWatch

ANSWER_SECONDS = 0.25
RECONNECT_SECONDS = 5
_SCREEN_SAVERS = (
    "org.freedesktop.ScreenSaver",
    "org.gnome.ScreenSaver",
    "org.cinnamon.ScreenSaver",
    "org.mate.ScreenSaver",
    "org.xfce.ScreenSaver",
)


class ScreenLock:
    """Follows whether the session is locked, over D-Bus."""

    def __init__(self) -> None:
        self._logind = _Services("SYSTEM", ["org.freedesktop.login1"], _locked_hint)
        self._screen_savers = _Services("SESSION", _SCREEN_SAVERS, _is_active)

    def is_locked(self) -> bool:
        return self._logind.any_says_yes() or self._screen_savers.any_says_yes()

    def close(self) -> None:
        self._logind.close()
        self._screen_savers.close()


def _locked_hint(bus: BusWatch[str], name: str) -> bool:
    # "auto" is our own session or, for an app that systemd started, the user's graphical one.
    hint = bus.ask(name, "/org/freedesktop/login1/session/auto", f"{PROPERTIES}.Get", f"{name}.Session", "LockedHint")
    return bool(hint == ("b", True))


def _is_active(bus: BusWatch[str], name: str) -> bool:
    return bus.ask(name, "/" + name.replace(".", "/"), f"{name}.GetActive") is True


class _Services:
    """Puts a question to those of some services that are running. The bus tells when one comes or goes."""

    def __init__(self, kind: str, names: Sequence[str], question: Callable[[BusWatch[str], str], bool]) -> None:
        self._kind = kind
        self._names = names
        self._question = question
        self._bus: BusWatch[str] | None = None
        self._retry_at = 0.0

    def any_says_yes(self) -> bool:
        if self._bus is None and not self._connect():
            return False
        assert self._bus
        try:
            return any(self._question(self._bus, name) for name in self._bus.look(0))
        except (UserError, OSError):
            self.close()
            return False

    def close(self) -> None:
        if self._bus is not None:
            self._bus.close()
            self._bus = None

    def _connect(self) -> bool:
        if time.monotonic() < self._retry_at:
            return False
        rules = [f"member='NameOwnerChanged',arg0='{name}'" for name in self._names]
        try:
            self._bus = BusWatch(self._kind, rules, self._running, "The bus cannot be reached.", ANSWER_SECONDS)
        except UserError:
            self._retry_at = time.monotonic() + RECONNECT_SECONDS
        return self._bus is not None

    def _running(self, bus: BusWatch[str]) -> list[str]:
        return [name for name in self._names if bus.ask_bus("NameHasOwner", name)]

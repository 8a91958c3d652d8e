"""Whether the screen is locked, by logind's hint or by the desktop's screen saver."""

import time
from typing import Any

from autoclawd.app.system.linux.dbus import connect, first_value, method_call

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
        self._system = _Bus("SYSTEM")
        self._session = _Bus("SESSION")

    def is_locked(self) -> bool:
        # "auto" is our own session or, for an app that systemd started, the user's graphical one.
        hint = self._system.ask(
            "org.freedesktop.login1",
            "/org/freedesktop/login1/session/auto",
            "org.freedesktop.DBus.Properties.Get",
            "org.freedesktop.login1.Session",
            "LockedHint",
        )
        return hint == ("b", True) or any(
            self._session.ask(name, "/" + name.replace(".", "/"), f"{name}.GetActive") is True
            for name in _SCREEN_SAVERS
        )

    def close(self) -> None:
        self._system.close()
        self._session.close()


class _Bus:
    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._connection: Any = None
        self._retry_at = 0.0

    def ask(self, name: str, path: str, member: str, *strings: str) -> object:
        """The first value of the answer, or None when there is none."""
        if self._connection is None and not self._connect():
            return None
        call = method_call(name, path, member, *strings)
        try:
            answer = self._connection.send_and_get_reply(call, timeout=ANSWER_SECONDS)
        except TimeoutError:
            return None
        except OSError:
            self.close()
            return None
        return first_value(answer)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _connect(self) -> bool:
        if time.monotonic() < self._retry_at:
            return False
        try:
            self._connection = connect(self._kind, ANSWER_SECONDS)
        except (OSError, KeyError, ValueError, RuntimeError):
            self._retry_at = time.monotonic() + RECONNECT_SECONDS
        return self._connection is not None

"""D-Bus connections on which nothing waits for ever."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

from autoclawd.app.domain.errors import UserError

T = TypeVar("T")

ANSWER_SECONDS = 2
PROPERTIES = "org.freedesktop.DBus.Properties"


def connect(kind: str, seconds: float) -> Any:
    """To the SYSTEM or the SESSION bus."""
    from jeepney.bus import get_bus
    from jeepney.io.blocking import DBusConnection, prep_socket

    class Impatient(DBusConnection):  # type: ignore[misc]
        """A D-Bus connection whose every call has a time limit."""

        # jeepney's greeting has no time limit of its own.
        def send_and_get_reply(self, message: Any, *, timeout: float | None = None) -> Any:
            return super().send_and_get_reply(message, timeout=timeout or seconds)

    socket = prep_socket(get_bus(os.environ.get(f"DBUS_{kind}_BUS_ADDRESS", kind)), timeout=seconds)
    socket.settimeout(seconds)
    return Impatient(socket)


def method_call(name: str, path: str, member: str, *strings: str) -> Any:
    from jeepney import DBusAddress, MessageFlag, new_method_call

    interface, _, method = member.rpartition(".")
    call = new_method_call(DBusAddress(path, name, interface), method, "s" * len(strings) or None, strings)
    # Asking must not start a service that is installed but not in use.
    call.header.flags |= MessageFlag.no_auto_start
    return call


def first_value(answer: Any) -> Any:
    from jeepney import MessageType

    return answer.body[0] if answer.header.message_type is MessageType.method_return and answer.body else None


class BusWatch(Generic[T]):
    """Reads a state, and reads it again only after a signal that matches one of the rules."""

    def __init__(
        self,
        kind: str,
        rules: Sequence[str],
        read: Callable[["BusWatch[T]"], list[T]],
        lost: str,
        seconds: float = ANSWER_SECONDS,
    ) -> None:
        from jeepney import MatchRule

        self._rules = rules
        self._read = read
        self._lost = lost
        self._state: list[T] | None = None
        try:
            self._connection = connect(kind, seconds)
        except (OSError, KeyError, ValueError, RuntimeError):
            raise UserError(lost) from None
        # Signals that come while a question is waiting for its answer would otherwise be dropped.
        self._news: deque[Any] = self._connection.filter(MatchRule(type="signal"), queue=deque(maxlen=1)).queue

    def look(self, seconds: float) -> list[T]:
        try:
            if self._state is None:
                for rule in self._rules:
                    self.ask_bus("AddMatch", f"type='signal',{rule}")
            elif not self._has_news(seconds):
                return self._state
            self._news.clear()
            self._state = self._read(self)
        except OSError:
            raise UserError(self._lost) from None
        return self._state

    def close(self) -> None:
        self._connection.close()

    def ask_bus(self, method: str, *strings: str) -> Any:
        return self._call("org.freedesktop.DBus", "/org/freedesktop/DBus", f"org.freedesktop.DBus.{method}", *strings)

    def ask(self, name: str, path: str, member: str, *strings: str) -> Any:
        """The first value of the answer. None when that service is absent, silent or unwilling."""
        with suppress(TimeoutError):
            return self._call(name, path, member, *strings)
        return None

    def properties(self, name: str, path: str, interface: str) -> dict[str, Any]:
        return unwrapped(self.ask(name, path, f"{PROPERTIES}.GetAll", interface))

    def _call(self, name: str, path: str, member: str, *strings: str) -> Any:
        return first_value(self._connection.send_and_get_reply(method_call(name, path, member, *strings)))

    def _has_news(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            return bool(self._connection.recv_until_filtered(self._news, timeout=seconds))
        return False


def unwrapped(variants: object) -> dict[str, Any]:
    """The values of an a{sv}, without their signatures."""
    pairs = variants.items() if isinstance(variants, dict) else ()
    return {name: variant[1] for name, variant in pairs if isinstance(variant, tuple) and len(variant) == 2}

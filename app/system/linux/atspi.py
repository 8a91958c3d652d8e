"""AT-SPI's objects, over its own D-Bus. The numbers are those of atspi-constants.h."""

from collections import deque
from collections.abc import Collection
from contextlib import closing, suppress
from enum import IntEnum, IntFlag
from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, MessageType, new_method_call
from jeepney.io.blocking import open_dbus_connection

from autoclawd.app.system.controls import WAITING_EVENTS
from autoclawd.app.system.desktop import MOST_ELEMENTS
from autoclawd.app.system.linux.dbus import ANSWER_SECONDS, PROPERTIES, connect, first_value

# A bus name and a path.
Node = tuple[str, str]

ROOT: Node = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
_REGISTRY: Node = ("org.a11y.atspi.Registry", "/org/a11y/atspi/registry")
_DAEMON: Node = ("org.freedesktop.DBus", "/org/freedesktop/DBus")
_OBJECT_EVENTS = "org.a11y.atspi.Event.Object"
_ALL = 1
_ANY = 2
_IN_ORDER = 1


class AtspiRole(IntEnum):
    """The kinds of accessible object that reading tells apart."""

    CANVAS = 6
    CHECK_BOX = 7
    CHECK_MENU_ITEM = 8
    COMBO_BOX = 11
    DRAWING_AREA = 18
    IMAGE = 27
    LABEL = 29
    LIST_ITEM = 32
    MENU_ITEM = 35
    PAGE_TAB = 37
    PASSWORD = 40
    BUTTON = 43
    RADIO_BUTTON = 44
    RADIO_MENU_ITEM = 45
    SLIDER = 51
    SPIN_BUTTON = 52
    TABLE_CELL = 56
    TERMINAL = 60
    TEXT = 61
    TOGGLE_BUTTON = 62
    PARAGRAPH = 73
    APPLICATION = 75
    ENTRY = 79
    CAPTION = 81
    DOCUMENT = 82
    HEADING = 83
    SECTION = 85
    LINK = 88
    TREE_ITEM = 91
    WEB_PAGE = 95
    BLOCK_QUOTE = 105
    STATIC = 116
    MENU_BUTTON = 129
    SWITCH = 130


class AtspiState(IntFlag):
    """Those of an object's first 32 states that matter here."""

    CHECKED = 1 << 4
    DEFUNCT = 1 << 6
    EDITABLE = 1 << 7
    FOCUSABLE = 1 << 11
    PRESSED = 1 << 20
    SELECTABLE = 1 << 22
    SHOWING = 1 << 25


class Atspi:
    """A program that does not answer in time raises `TimeoutError`."""

    def __init__(self) -> None:
        launcher = "/org/a11y/bus", "org.a11y.Bus"
        with closing(connect("SESSION", ANSWER_SECONDS)) as session:
            # Browsers and Qt offer their trees only if this was set when they started. The desktop remembers it.
            enabling = "org.a11y.Status", "IsEnabled", ("b", True)
            session.send_and_get_reply(new_method_call(DBusAddress(*launcher, PROPERTIES), "Set", "ssv", enabling))
            asking = new_method_call(DBusAddress(*launcher, "org.a11y.Bus"), "GetAddress")
            if not (address := first_value(session.send_and_get_reply(asking))):
                raise ConnectionError
        self._bus = open_dbus_connection(address)
        self._signals: deque[Any] = deque(maxlen=WAITING_EVENTS)

    def listen(self, events: Collection[str]) -> None:
        """They are named as "object:state-changed:focused". The bus passes on no others."""
        self._bus.filter(MatchRule(type="signal", interface=_OBJECT_EVENTS), queue=self._signals)
        for event in events:
            _, member, *detail = event.split(":")
            rule = f"type='signal',interface='{_OBJECT_EVENTS}',member='{member.title().replace('-', '')}'"
            self._call(_DAEMON, "org.freedesktop.DBus.AddMatch", "s", rule + "".join(f",arg0='{it}'" for it in detail))
            self.ask(_REGISTRY, "Registry.RegisterEvent", "sass", event, [], "")

    def signals(self, seconds: float) -> list[tuple[Node, str, str, bool]]:
        """Of each, the object, the signal's name, the state that has changed if any, and whether that is now set."""
        found: list[tuple[Node, str, str, bool]] = []
        with suppress(TimeoutError):
            while len(found) < WAITING_EVENTS:
                signal = self._bus.recv_until_filtered(self._signals, timeout=0.002 if found else seconds)
                fields = signal.header.fields
                node = fields[HeaderFields.sender], fields[HeaderFields.path]
                found.append((node, fields[HeaderFields.member], signal.body[0], bool(signal.body[1])))
        return found

    def states(self, node: Node) -> AtspiState:
        return AtspiState((self.ask(node, "Accessible.GetState") or [0])[0])

    def ask(self, node: Node, member: str, signature: str | None = None, *arguments: object) -> Any:
        """None when the object has gone, or lacks that interface."""
        return self._call(node, f"org.a11y.atspi.{member}", signature, *arguments)

    def get(self, node: Node, member: str) -> Any:
        interface, name = member.split(".")
        variant = self._call(node, f"{PROPERTIES}.Get", "ss", f"org.a11y.atspi.{interface}", name)
        return variant and variant[1]

    def children(self, node: Node) -> list[Node]:
        return self.ask(node, "Accessible.GetChildren") or []

    def pid(self, node: Node) -> Any:
        return self._call(_DAEMON, "org.freedesktop.DBus.GetConnectionUnixProcessID", "s", node[0])

    def showing(self, under: Node, roles: Collection[AtspiRole]) -> list[Node]:
        """In reading order."""
        bits = sum(1 << role for role in roles)
        words = [
            int.from_bytes(bits.to_bytes(20, "little")[at : at + 4], "little", signed=True) for at in range(0, 20, 4)
        ]
        rule: tuple[object, ...] = ([int(AtspiState.SHOWING), 0], _ALL, {}, _ALL, words, _ANY, [], _ALL, False)
        found = self.ask(under, "Collection.GetMatches", "(aiia{ss}iaiiasib)uib", rule, _IN_ORDER, MOST_ELEMENTS, True)
        return self._walk(under, roles) if found is None else found

    def _walk(self, under: Node, roles: Collection[AtspiRole]) -> list[Node]:
        """GTK 4 and older versions of Qt cannot search."""
        found = []
        waiting = self.children(under)[::-1]
        for _ in range(MOST_ELEMENTS):
            if not waiting:
                break
            node = waiting.pop()
            if AtspiState.SHOWING in self.states(node):
                if self.ask(node, "Accessible.GetRole") in roles:
                    found.append(node)
                if (self.get(node, "Accessible.ChildCount") or 0) < MOST_ELEMENTS:
                    waiting += self.children(node)[::-1]
        return found

    def _call(self, node: Node, member: str, signature: str | None, *arguments: object) -> Any:
        interface, _, method = member.rpartition(".")
        call = new_method_call(DBusAddress(node[1], node[0], interface), method, signature, arguments)
        answer = self._bus.send_and_get_reply(call, timeout=ANSWER_SECONDS)
        if answer.header.message_type is not MessageType.method_return:
            return None
        return answer.body[0] if len(answer.body) == 1 else answer.body

"""Qt's keys, by the names that a page knows them by."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from autoclawd.app.features.webapps.values.webapps import Gesture, GestureKind

_Key, _Held = Qt.Key, Qt.KeyboardModifier
_NAMES: dict[int, str] = {
    _Key.Key_Return: "Enter",
    _Key.Key_Backtab: "Tab",
    **{_Key[f"Key_{way}"]: f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")},
    **{_Key[f"Key_{name}"]: name for name in "Enter Tab Escape Backspace Delete Home End PageUp PageDown".split()},
    **{_Key[f"Key_F{number}"]: f"F{number}" for number in range(1, 13)},
}
# On macOS, Qt calls Command "Control" and Control "Meta".
_MODIFIERS = {_Held.ControlModifier: "ControlOrMeta", _Held.MetaModifier: "Control", _Held.AltModifier: "Alt"}


def held(modifiers: Qt.KeyboardModifier) -> list[str]:
    return [name for flag, name in {**_MODIFIERS, _Held.ShiftModifier: "Shift"}.items() if modifiers & flag]


def gesture_for(event: QKeyEvent) -> Gesture | None:
    keys, text = held(event.modifiers()), event.text()
    if name := _NAMES.get(event.key()):
        return Gesture(kind=GestureKind.KEY, key="+".join([*keys, name]))
    # Option makes letters on macOS, and Windows reports AltGr as Control with Alt.
    is_shortcut = set(keys) & {"ControlOrMeta", "Control"} and "Alt" not in keys
    if text and text.isprintable() and not is_shortcut:
        return Gesture(kind=GestureKind.TEXT, text=text)
    if keys and _Key.Key_Space <= event.key() <= _Key.Key_AsciiTilde:
        return Gesture(kind=GestureKind.KEY, key="+".join([*keys, chr(event.key()).lower()]))
    return None

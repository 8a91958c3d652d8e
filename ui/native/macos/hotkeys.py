"""Global hotkeys on macOS. Carbon's need no permission, hear no other key, and arrive on the window thread."""

from collections.abc import Mapping
from ctypes import byref, c_void_p, sizeof

from PySide6.QtCore import QTimer

from autoclawd.app.domain.hotkeys import Chord
from autoclawd.ui.native.hotkeys import ChordDispatcher, OnChange
from autoclawd.ui.native.macos import carbon
from autoclawd.ui.native.macos.keyboard import key_codes, system_shortcuts

_SIGNATURE = int.from_bytes(b"ACwd")
_WATCH_MILLISECONDS = 30

# Carbon holds a bare pointer to each callback, so an open one must outlive its owner's reference.
_open: set["CarbonHotkeys"] = set()


class CarbonHotkeys:
    """Reports presses and releases of the bound chords on macOS, with no permission needed."""

    def __init__(self, bindings: Mapping[str, Chord], on_change: OnChange) -> None:
        self._board = ChordDispatcher(bindings, on_change)
        self._registrations: list[c_void_p] = []
        # Carbon reports the key coming up, but not a modifier.
        self._modifier_watch = QTimer(interval=_WATCH_MILLISECONDS)
        self._modifier_watch.timeout.connect(self._check_modifiers)
        self._callback = carbon.EventHandler(self._on_event)
        self._handler = c_void_p()
        kinds = (carbon.EventTypeSpec * 2)(
            carbon.EventTypeSpec(carbon.KEYBOARD_EVENTS, carbon.HOTKEY_PRESSED),
            carbon.EventTypeSpec(carbon.KEYBOARD_EVENTS, carbon.HOTKEY_RELEASED),
        )
        target = carbon.GetApplicationEventTarget()
        if status := carbon.InstallEventHandler(target, self._callback, len(kinds), kinds, None, byref(self._handler)):
            self.problem: str | None = f"macOS refused to report hotkeys (error {status}). Restart AutoClawd."
            return
        _open.add(self)
        self._register(target)
        self.problem = self._board.problem

    def close(self) -> None:
        if self not in _open:
            return
        for registration in self._registrations:
            carbon.UnregisterEventHotKey(registration)
        carbon.RemoveEventHandler(self._handler)
        _open.remove(self)
        self._modifier_watch.stop()
        self._board.release_all()

    def _register(self, target: int) -> None:
        codes, reserved = key_codes(), system_shortcuts()
        for index, chord in enumerate(self._board.chords):
            if chord.key not in codes:
                self._board.refuse(chord, "needs a key that this keyboard layout lacks")
                continue
            place = (codes[chord.key], sum(carbon.MODIFIER_BITS[modifier] for modifier in chord.modifiers))
            if place in reserved:
                self._board.refuse(chord, "is a shortcut of macOS")
                continue
            identity = carbon.EventHotKeyID(_SIGNATURE, index)
            registration = c_void_p()
            match carbon.RegisterEventHotKey(*place, identity, target, carbon.EXCLUSIVE, byref(registration)):
                case 0:
                    self._registrations.append(registration)
                case carbon.HOTKEY_EXISTS:
                    self._board.refuse(chord)
                case status:
                    self._board.refuse(chord, f"was refused by macOS (error {status})")

    def _on_event(self, _next_handler: int, event: int, _context: int) -> int:
        identity = carbon.EventHotKeyID()
        status = carbon.GetEventParameter(
            event, carbon.DIRECT_OBJECT, carbon.HOTKEY_ID_TYPE, None, sizeof(identity), None, byref(identity)
        )
        if status or identity.signature != _SIGNATURE or identity.id >= len(self._board.chords):
            return carbon.NOT_HANDLED
        chord = self._board.chords[identity.id]
        if carbon.GetEventKind(event) == carbon.HOTKEY_PRESSED:
            self._modifier_watch.start()
            self._board.press(chord)
        else:
            self._board.release_key(chord.key)
        return 0

    def _check_modifiers(self) -> None:
        held = carbon.GetCurrentKeyModifiers()
        for chord in self._board.held:
            # Carbon does not repeat, so the key can count as up: a release that never comes then blocks nothing.
            if any(not held & carbon.MODIFIER_BITS[modifier] for modifier in chord.modifiers):
                self._board.release_key(chord.key)
        if not self._board.held:
            self._modifier_watch.stop()

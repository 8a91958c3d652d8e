"""Where each key is on this Mac's keyboard, and which combinations the system keeps for itself."""

import string
from ctypes import byref, c_uint16, c_uint32, c_ulong, c_void_p

import objc

from autoclawd.app.domain.hotkeys import FUNCTION_KEYS
from autoclawd.ui.native.macos import carbon

# A key code is a position. These keep theirs in every layout, though AZERTY needs Shift to type the digits.
_FIXED = {
    "space": 49,
    **dict(zip(string.digits, (29, 18, 19, 20, 21, 23, 22, 26, 28, 25), strict=True)),
    **dict(zip(FUNCTION_KEYS, (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111), strict=True)),
}
_TYPING_KEYS = range(51)


def key_codes() -> dict[str, int]:
    """Letters are found in the current layout or, if it has no Latin ones, in the last layout that had."""
    source = carbon.CopyLatinLayout()
    if not source:
        return _FIXED
    try:
        data = carbon.TISGetInputSourceProperty(source, carbon.LAYOUT_DATA)
        if not data:
            return _FIXED
        layout = carbon.CFDataGetBytePtr(data)
        return {_character(layout, code): code for code in _TYPING_KEYS} | _FIXED
    finally:
        carbon.CFRelease(source)


def system_shortcuts() -> set[tuple[int, int]]:
    """The key code and modifiers of Spotlight's and the like. Registering one succeeds, and it never fires."""
    shortcuts = c_void_p()
    if carbon.CopySymbolicHotKeys(byref(shortcuts)) or not shortcuts:
        return set()
    try:
        known_bits = sum(carbon.MODIFIER_BITS.values())
        return {
            (int(shortcut["kHISymbolicHotKeyCode"]), int(shortcut["kHISymbolicHotKeyModifiers"]) & known_bits)
            for shortcut in objc.objc_object(c_void_p=shortcuts)
            if shortcut.get("kHISymbolicHotKeyEnabled")
        }
    finally:
        carbon.CFRelease(shortcuts)


def _character(layout: int, code: int) -> str:
    dead_keys = c_uint32()
    length = c_ulong()
    characters = (c_uint16 * 4)()
    key = (code, carbon.KEY_ACTION_DISPLAY, 0, carbon.LMGetKbdType(), carbon.NO_DEAD_KEYS)
    carbon.UCKeyTranslate(layout, *key, byref(dead_keys), len(characters), byref(length), characters)
    return "".join(map(chr, characters[: length.value]))

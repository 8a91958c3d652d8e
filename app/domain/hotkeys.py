"""The key combinations that global hotkeys are bound to."""

import string
from dataclasses import dataclass
from enum import StrEnum
from typing import Self


class Modifier(StrEnum):
    """A key that is held down as part of a hotkey."""

    CTRL = "ctrl"
    ALT = "alt"
    SHIFT = "shift"
    CMD = "cmd"  # Command on macOS, the Windows key or Super elsewhere.


FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 13))
KEYS = (*string.ascii_lowercase, *string.digits, "space", *FUNCTION_KEYS)

_MODIFIERS = {
    **dict.fromkeys(("ctrl", "control", "ctl", "⌃"), Modifier.CTRL),
    **dict.fromkeys(("alt", "option", "opt", "⌥"), Modifier.ALT),
    **dict.fromkeys(("shift", "⇧"), Modifier.SHIFT),
    **dict.fromkeys(("cmd", "command", "super", "win", "windows", "meta", "⌘"), Modifier.CMD),
}


@dataclass(frozen=True)
class Chord:
    """One key, pressed while exactly these modifiers are held."""

    modifiers: frozenset[Modifier]
    key: str

    def __post_init__(self) -> None:
        if self.key not in KEYS:
            raise ValueError(
                f"{self.key!r} cannot be part of a hotkey. "
                "Use ctrl, alt, shift or cmd with a letter, a digit, space or f1 to f12."
            )
        if self.key not in FUNCTION_KEYS and self.modifiers <= {Modifier.SHIFT}:
            raise ValueError(f"The hotkey {self} would fire while you type. Add ctrl, alt or cmd.")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a chord such as "ctrl+alt+p", in any order and case."""
        parts = [part.strip() for part in text.lower().split("+")]
        keys = [part for part in parts if part not in _MODIFIERS]
        if len(keys) != 1 or not keys[0]:
            raise ValueError(
                f"{text!r} is not a hotkey. Join ctrl, alt, shift or cmd and exactly one key with +, as in ctrl+alt+p."
            )
        return cls(frozenset(_MODIFIERS[part] for part in parts if part in _MODIFIERS), keys[0])

    def __str__(self) -> str:
        return "+".join([*(modifier for modifier in Modifier if modifier in self.modifiers), self.key])

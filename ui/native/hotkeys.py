"""What global hotkeys have in common on every system."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from typing import Protocol

from autoclawd.app.domain.hotkeys import Chord, Modifier

OnChange = Callable[[str, bool], None]


class Hotkeys(Protocol):
    """A set of global chords that stay bound until it is closed."""

    @property
    def problem(self) -> str | None:
        """Why some or all of the chords cannot work, in one line."""

    def close(self) -> None:
        """Give the chords back, report any that is held as released, and leave no thread."""


@dataclass(frozen=True)
class NoHotkeys:
    """Stands in where nothing is or can be bound, and says why not."""

    problem: str | None = None

    def close(self) -> None:
        """There is nothing to give back."""


class ChordDispatcher:
    """Turns key events into one press and one release of a named chord. One thread uses it at a time."""

    def __init__(self, bindings: Mapping[str, Chord], on_change: OnChange) -> None:
        self._on_change = on_change
        self._names: dict[Chord, str] = {}
        self._refusals: dict[Chord, str] = {}
        self._keys_down: set[str] = set()
        self._held: list[Chord] = []
        for name, chord in bindings.items():
            if self._names.setdefault(chord, name) != name:
                self.refuse(chord, "is set for more than one action")

    @property
    def chords(self) -> list[Chord]:
        return list(self._names)

    @property
    def problem(self) -> str | None:
        causes = "; ".join(f"{chord} {cause}" for chord, cause in self._refusals.items())
        return f"The hotkey {causes}. Choose another in Settings." if causes else None

    @property
    def held(self) -> list[Chord]:
        return list(self._held)

    def refuse(self, chord: Chord, cause: str = "is taken by another application") -> None:
        self._refusals[chord] = cause

    def is_down(self, key: str) -> bool:
        """Whether this key set off a chord and has not come up since."""
        return key in self._keys_down

    def press(self, chord: Chord) -> None:
        if self.is_down(chord.key):  # Auto-repeat.
            return
        self._keys_down.add(chord.key)
        self._held.append(chord)
        self._on_change(self._names[chord], True)

    def release_key(self, key: str) -> None:
        self._keys_down.discard(key)
        self._release(lambda chord: chord.key == key)

    def release_modifiers(self, modifiers: Set[Modifier]) -> None:
        self._release(lambda chord: not chord.modifiers.isdisjoint(modifiers))

    def release_all(self) -> None:
        self._keys_down.clear()
        self._release(lambda _: True)

    def _release(self, is_over: Callable[[Chord], bool]) -> None:
        for chord in [chord for chord in self._held if is_over(chord)]:
            self._held.remove(chord)
            self._on_change(self._names[chord], False)

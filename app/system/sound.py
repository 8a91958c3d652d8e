"""What hearing asks of the operating system's sound: a description of it, and the children that open it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from autoclawd.app.domain.sound import InputDevice

PORTAUDIO = "autoclawd.app.system.portaudio"


@dataclass(frozen=True)
class Route:
    """Where one of our streams takes its sound from. `changes` rises whenever it may have been moved."""

    device: str
    changes: int


@dataclass(frozen=True)
class SoundState:
    """The system's sound devices and streams at one moment."""

    microphones: tuple[InputDevice, ...] = ()
    muted: frozenset[str] = frozenset()
    output: str | None = None
    """The id by which the default output is recorded; None when it cannot be."""
    is_playing: bool = False
    routes: Mapping[str, Route] | None = None
    """By each stream's tag. None on a system that never moves a stream to another device."""
    recording_apps: tuple[str, ...] = ()
    """The other apps that have a microphone open, as in a call. An empty name is one that may be ourselves."""


@dataclass(frozen=True)
class Program:
    """A module to run as a child. It speaks as `sound_pipe` describes."""

    module: str
    arguments: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)


class SoundSystem(Protocol):
    """Calls come from several threads, one at a time."""

    def survey(self) -> SoundState:
        """How things stand. Cheap enough to ask for every block, and bounded in time. Raises SoundFault."""

    def recorder(self, microphone: InputDevice, tag: str) -> Program: ...

    def output_recorder(self, output: str, tag: str) -> Program: ...

    def player(self) -> Program: ...

    def close(self) -> None: ...

"""What this feature tells the bus."""

from dataclasses import dataclass

from autoclawd.app.events import Event


@dataclass(frozen=True)
class CallNoticed(Event):
    """Another app has taken the microphone, and the owner is to be offered notes."""

    app: str


@dataclass(frozen=True)
class MeetingStarted(Event):
    """Notes are being taken. `reminder`, which is about consent, is given only the first time."""

    id: str
    reminder: str


@dataclass(frozen=True)
class MeetingEnded(Event):
    """Notes are no longer being taken."""

    id: str


@dataclass(frozen=True)
class MeetingChanged(Event):
    """A meeting or its notes were made, changed or removed."""

    id: str


@dataclass(frozen=True)
class NotesReady(Event):
    """A meeting that has just ended has its notes."""

    id: str

"""What this feature tells the bus."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from autoclawd.app.events import Event

if TYPE_CHECKING:
    from autoclawd.app.features.learning.values import Habit


@dataclass(frozen=True)
class RecordingChanged(Event):
    """A recording has another step or phase, or was removed."""

    id: str


@dataclass(frozen=True)
class EnoughRecorded(Event):
    """Once a recording, when it has a few steps and the user has come to rest."""

    id: str


@dataclass(frozen=True)
class StoryRequested(Event):
    """Someone said "build", which has stopped the recording. The owner is to be shown its story."""

    id: str


@dataclass(frozen=True)
class HabitNoticed(Event):
    """Some places are visited again and again, and the owner is to be asked whether to record that."""

    habit: Habit

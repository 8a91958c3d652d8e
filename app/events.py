"""What has happened, and the bus that tells whoever listens. Events wake a stage; they never carry its work."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

# Every command loads this file, and needs few of these.
if TYPE_CHECKING:
    from autoclawd.app.domain.answers import Answer
    from autoclawd.app.domain.capabilities import Capability
    from autoclawd.app.domain.cards import Card
    from autoclawd.app.domain.hearing import HearingStatus
    from autoclawd.app.domain.observations import Observation
    from autoclawd.app.domain.runs import RunActivity
    from autoclawd.app.domain.screen import ScreenStatus, ScreenView
    from autoclawd.app.domain.tasks import Task


@dataclass(frozen=True)
class Event:
    """The base of all that is published. A subclass's name gives its type in JSON."""


@dataclass(frozen=True)
class HearingChanged(Event):
    """Hearing is in another state, or has another mode, device or problem."""

    status: HearingStatus


@dataclass(frozen=True)
class HearingRequested(Event):
    """Pause, resume or push-to-talk was asked for. `HearingChanged` follows once the device has obeyed."""


@dataclass(frozen=True)
class PresentingChanged(Event):
    """Words and toasts are now to be hidden, or may be shown again."""

    is_presenting: bool


@dataclass(frozen=True)
class PartialHeard(Event):
    """All the words so far of the utterance that is being spoken. They are never stored."""

    text: str


@dataclass(frozen=True)
class LevelMeasured(Event):
    """The loudness of speech at the microphone, from 0 to 1."""

    level: float


@dataclass(frozen=True)
class UtteranceHeard(Event):
    """A line of talk has been stored, and waits to be cleaned."""

    utterance: Observation


@dataclass(frozen=True)
class UtteranceCleaned(Event):
    """A stored line has its corrected text."""

    utterance: Observation


@dataclass(frozen=True)
class UtterancesAnalysed(Event):
    """So many lines have been looked through for tasks."""

    count: int


@dataclass(frozen=True)
class SessionEnded(Event):
    """The talk that the pill shows is over."""


@dataclass(frozen=True)
class TaskChanged(Event):
    """A task was made or changed, and is now like this."""

    task: Task


@dataclass(frozen=True)
class ReminderFired(Event):
    """Once, and again at each start of the app until the task is snoozed or closed."""

    task: Task


@dataclass(frozen=True)
class RunProgressed(Event):
    """A run has said or done one more thing."""

    task_id: str
    activity: RunActivity


@dataclass(frozen=True)
class WorkProgressed(Event):
    """Long work other than a run. `fraction` is None when unknown, and 1 at the end."""

    label: str
    fraction: float | None


@dataclass(frozen=True)
class ScreenChanged(Event):
    """The reader of the screen is in another state."""

    status: ScreenStatus


@dataclass(frozen=True)
class ScreenRequested(Event):
    """A hold on the screen was taken or let go. `ScreenChanged` follows once the reader has obeyed."""


@dataclass(frozen=True)
class CanvasSet(Event):
    """The pill is to show this text, or with none, to stop. It is never stored."""

    text: str


@dataclass(frozen=True)
class ScreenSeen(Event):
    """The screen shows something else. With no `view`, nothing may be read: it is off, locked or excluded."""

    view: ScreenView | None


@dataclass(frozen=True)
class CapabilityOffered(Event):
    """The screen matches a capability's triggers, and a toast is to offer it."""

    capability: Capability


@dataclass(frozen=True)
class LibraryChanged(Event):
    """A skill, a capability or a workflow was added, changed, approved or removed."""


@dataclass(frozen=True)
class ProjectsChanged(Event):
    """A project or a grant was added, changed or removed."""


@dataclass(frozen=True)
class SchedulesChanged(Event):
    """A schedule was added, changed or removed."""


@dataclass(frozen=True)
class TriggersChanged(Event):
    """A watched folder or a webhook was added, changed, set off or removed."""


@dataclass(frozen=True)
class VoicesChanged(Event):
    """A voice was enrolled, kept or renamed."""


@dataclass(frozen=True)
class MemoryChanged(Event):
    """A conversation, a fact or an episode was added, changed or removed."""


@dataclass(frozen=True)
class Forgotten(Event):
    """Whoever holds stored words in memory or on screen must drop them, and load again."""


@dataclass(frozen=True)
class QuestionAsked(Event):
    """The pill is to show this answer, which is still empty."""

    answer: Answer


@dataclass(frozen=True)
class AnswerWritten(Event):
    """All of the answer so far. Once it is whole, it has been stored."""

    answer: Answer
    is_whole: bool


@dataclass(frozen=True)
class AnswerDropped(Event):
    """It failed, or with no `reason`, the owner removed it."""

    id: str
    reason: str


@dataclass(frozen=True)
class Replied(Event):
    """A short reply to words said to AutoClawd. It is never stored. `task_id` is the task that they made or changed.

    If it `asks`, they did nothing to that task, which is to be shown so that they can be said again.
    """

    answer: Answer
    task_id: str | None = None
    asks: bool = False


@dataclass(frozen=True)
class CardChanged(Event):
    """Nothing is published when a card expires: it says when that will be."""

    card: Card


@dataclass(frozen=True)
class SettingsChanged(Event):
    """A setting or a key was stored."""

    key: str


@dataclass(frozen=True)
class HealthChanged(Event):
    """A part of the app failed, or with no `problem`, works again."""

    part: str
    problem: str | None


@dataclass(frozen=True)
class DashboardRequested(Event):
    """The dashboard is to be opened and raised."""


@dataclass(frozen=True)
class SetupRequested(Event):
    """The set-up window is to be opened."""


@dataclass(frozen=True)
class ForgettingRequested(Event):
    """The owner is to be shown what was stored since then, and asked."""

    since: datetime


@dataclass(frozen=True)
class StopRequested(Event):
    """The app is quitting, and every loop is to wake and end."""


Publish = Callable[[Event], None]


class Bus:
    """Listeners are called on the publisher's thread, so they only hand off."""

    def __init__(self) -> None:
        self._listeners: tuple[Publish, ...] = ()
        self._lock = threading.Lock()

    def publish(self, event: Event) -> None:
        for listener in self._listeners:
            listener(event)

    def subscribe(self, listener: Publish) -> None:
        with self._lock:
            self._listeners += (listener,)

    @contextmanager
    def subscribed(self, listener: Publish) -> Iterator[None]:
        self.subscribe(listener)
        try:
            yield
        finally:
            with self._lock:
                self._listeners = tuple(other for other in self._listeners if other is not listener)

    @contextmanager
    def alarm(self, *kinds: type[Event]) -> Iterator[threading.Event]:
        """A flag for a loop to sleep on, raised by these events and by the app stopping."""
        flag = threading.Event()

        def wake(event: Event) -> None:
            if isinstance(event, (*kinds, StopRequested)):
                flag.set()

        with self.subscribed(wake):
            yield flag

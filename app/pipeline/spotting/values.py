"""What the spotter is given, and what it finds."""

from dataclasses import dataclass

# The bands' edges at the default sensitivity.
POSSIBLE, SHOWN, SURE = 0.25, 0.5, 0.8
# The most that a task gets when something speaks against running it unasked.
UNSURE = 0.7
# The context of a turn.
TURNS_BEFORE, TURNS_AFTER = 40, 3


@dataclass(frozen=True)
class TalkTurn:
    """One cleaned sentence or utterance. `at` is in seconds, on one clock for all turns, and so is its length."""

    text: str
    speaker: str | None
    at: float
    length: float = 0


@dataclass(frozen=True)
class SpottedLine:
    """Indexes of the turns that state one task. `main` is among them."""

    main: int
    turns: tuple[int, ...]
    confidence: float


@dataclass(frozen=True)
class Lesson:
    """A line that the user accepted as a task, or dismissed."""

    text: str
    is_task: bool

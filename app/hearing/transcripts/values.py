"""What a reader is given, and what it gives."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.file_dates import StatedTime

# A format shows itself within this many lines, after any title, notes or list of people.
OPENING_LINES = 40


@dataclass(frozen=True)
class TranscriptText:
    """A file's lines. `suffix` is in lower case and, for an archive, is that of the file in it."""

    path: Path
    suffix: str
    lines: list[str]
    saved_at: datetime
    said_at: datetime | None

    @cached_property
    def filled(self) -> list[str]:
        """The lines that are not blank, without their indentation."""
        return [line.strip() for line in self.lines if line]

    @property
    def opening(self) -> list[str]:
        return self.filled[:OPENING_LINES]


@dataclass(frozen=True)
class Transcript:
    """`stated` is when `start` was zero. `is_on_the_clock` says that the lines themselves give the time of day."""

    words: list[Words]
    title: str = ""
    stated: StatedTime = field(default_factory=StatedTime)
    is_on_the_clock: bool = False
    warnings: tuple[str, ...] = ()

"""Which lines are worth storing: those never seen before, once they have stopped being typed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from rapidfuzz import fuzz

from autoclawd.app.domain.forgetting import letters
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.secrets import REDACTED

LINES_REMEMBERED = 50_000
PASSAGE_CHARACTERS = 1000
QUIET = timedelta(seconds=5)
LONGEST_WAIT = timedelta(seconds=60)
_ALIKE = 80


@dataclass
class NewLines:
    """New lines of one window."""

    view: ScreenView
    changed_at: datetime
    lines: list[str] = field(default_factory=list)

    @property
    def due(self) -> datetime:
        return min(self.changed_at + QUIET, self.view.at + LONGEST_WAIT)

    def passages(self) -> Iterator[str]:
        """Short enough to be quoted whole in a search result or an answer."""
        passage = ""
        for line in self.lines:
            if passage and len(passage) + len(line) > PASSAGE_CHARACTERS:
                yield passage
                passage = ""
            passage = f"{passage}\n{line}".lstrip()
        yield from filter(None, [passage])


class NewLineFilter:
    """Picks out the lines of each view that have not been stored before."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        # Only hashes, so they can outlast forgetting, and text that is still showing does not come back.
        self._known = dict.fromkeys(map(_key, known))
        self.batch: NewLines | None = None

    def take(self, view: ScreenView | None) -> NewLines | None:
        """Gives the batch of the window that has been left, if one has."""
        is_same = self.batch and view and _place(self.batch.view) == _place(view)
        finished = None if is_same else self.finish()
        showing = view.text.splitlines() if view else []
        held = self.batch.lines if self.batch else []
        taken = set(map(_key, held))
        new = {key: line for line in showing if (key := _key(line)) not in self._known and key not in taken}
        # A clock or a counter has no letters.
        added = [line for line in new.values() if any(map(str.isalpha, line))]
        if view and added:
            self.batch = self.batch or NewLines(view, view.at)
            staying = set(showing)
            self.batch.lines = [line for line in held if line in staying or not _is_draft(line, added)] + added
            self.batch.changed_at = view.at
        return finished

    def finish(self) -> NewLines | None:
        batch = self.batch
        self.batch = None
        self._known |= dict.fromkeys(map(_key, batch.lines if batch else ()))
        while len(self._known) > LINES_REMEMBERED:
            del self._known[next(iter(self._known))]
        return batch


def _key(line: str) -> int:
    """OCR reads the same line with other spaces and stops."""
    return hash(letters(line))


def _place(view: ScreenView) -> object:
    return view.app, view.title, view.url


def _is_draft(gone: str, added: list[str]) -> bool:
    """Of a line that has taken its place. Among many new lines, it has more likely scrolled away."""
    # A secret is known for one only once most of it has been typed.
    if any(REDACTED in line and gone.startswith(line.partition(REDACTED)[0]) for line in added):
        return True
    return len(added) <= 3 and any(line.startswith(gone[:-1]) or fuzz.ratio(gone, line) >= _ALIKE for line in added)

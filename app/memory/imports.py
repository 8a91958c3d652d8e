"""A file is imported once. One whose import was cancelled or cut short goes on from where it stopped."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.observations import Observation, Provenance, Words
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.tables.memory import ImportRow

Batches = Iterator[Sequence[Words]]
Take = Callable[[Batches, Provenance], list[Observation]]


@dataclass
class ImportTracker:
    database: Database
    observations: ObservationStore
    _under_way: dict[str, threading.Event] = field(default_factory=dict)

    def cancel(self) -> None:
        for cancelled in list(self._under_way.values()):
            cancelled.set()

    def take(self, file: Path, batches: Batches, provenance: Provenance, take: Take) -> list[Observation]:
        """All of its words, whether they are stored now or were before."""
        with file.open("rb") as opened:
            digest = hashlib.file_digest(opened, "sha256").hexdigest()
        if self._under_way.setdefault(digest, cancelled := threading.Event()) is not cancelled:
            raise UserError(f"{file} is being imported already. Wait for that to end.")
        try:
            with self.database.write() as session:
                row = session.get(ImportRow, digest)
                stored = self.observations.in_session(row.session) if row else []
                if row and row.is_complete and stored:
                    return stored
                if stored:
                    began = stored[0].at - timedelta(seconds=stored[0].start or 0)
                    provenance = replace(provenance, session=stored[0].session, at=began)
                session.merge(ImportRow(digest=digest, session=provenance.session, is_complete=False))
            heard = take(_remaining(batches, stored, cancelled, file), provenance)
            with self.database.write() as session:
                session.merge(ImportRow(digest=digest, session=provenance.session, is_complete=True))
            return heard
        finally:
            del self._under_way[digest]


def _remaining(batches: Batches, stored: list[Observation], cancelled: threading.Event, file: Path) -> Batches:
    # A transcript is stored in one piece, so only a recording, whose words have times, can be half done.
    reached = max((each.start or 0 for each in stored), default=-1)
    for batch in batches:
        if cancelled.is_set():
            raise UserError(f"The import of {file.name} was cancelled. Import it again for the rest.")
        yield [words for words in batch if (words.start or 0) > reached]

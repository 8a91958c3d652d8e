"""A file is imported once. One whose import was cancelled or cut short goes on from where it stopped.

A chat that has been exported again adds only its new messages.
"""

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.imports import ChatMessage, OpenedFile
from autoclawd.app.domain.observations import Observation, Provenance, Words
from autoclawd.app.domain.secrets import REDACTED
from autoclawd.app.domain.spoken_secrets import without_secrets
from autoclawd.app.storage.conversations import ConversationStore
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.tables.memory import ImportRow

Batches = Iterator[Sequence[Words]]
Take = Callable[[Batches, Provenance], list[Observation]]


@dataclass
class ImportTracker:
    """Records how far each file's import has come, so that none of it is stored twice."""

    database: Database
    observations: ObservationStore
    conversations: ConversationStore
    _under_way: dict[str, threading.Event] = field(default_factory=dict)

    def cancel(self) -> None:
        for cancelled in list(self._under_way.values()):
            cancelled.set()

    def take(self, opened: OpenedFile, provenance: Provenance, take: Take) -> list[Observation]:
        """All of its words, whether they are stored now or were before."""
        file = opened.path
        with file.open("rb") as content:
            digest = hashlib.file_digest(content, "sha256").hexdigest()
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
            known: list[Observation] = []
            batches = (self._new(batch, known) for batch in _remaining(opened.batches, stored, cancelled, file))
            heard = take(self._titled(batches, provenance.session, opened.title), provenance)
            with self.database.write() as session:
                session.merge(ImportRow(digest=digest, session=provenance.session, is_complete=True))
            return known + heard
        finally:
            del self._under_way[digest]

    def _titled(self, batches: Batches, session: str, title: str) -> Batches:
        """Each batch has been stored by the time that the next is asked for."""
        for batch in batches:
            yield batch
            if title:
                self.conversations.name(session, without_secrets(title))

    def _new(self, batch: Sequence[Words], known: list[Observation]) -> Sequence[Words]:
        """Without the messages that an earlier export brought, which are added to `known`."""
        moments = [words.sent_at for words in batch if isinstance(words, ChatMessage) and words.sent_at]
        if not moments:
            return batch
        earlier: dict[datetime, list[Observation]] = {}
        for each in self.observations.imported_between(min(moments), max(moments)):
            earlier.setdefault(each.at, []).append(each)
        new = []
        for words, moment in zip(batch, moments, strict=True):
            if same := next((each for each in earlier.get(moment, ()) if _is_same_message(each, words)), None):
                earlier[moment].remove(same)
                known.append(same)
            else:
                new.append(words)
        return new


def _is_same_message(stored: Observation, words: Words) -> bool:
    """Its sender may have been renamed since, here or on the phone, and a secret taken out of it."""
    before, mark, _ = stored.raw.partition(REDACTED)
    return stored.speaker == words.speaker and words.raw.startswith(before) if mark else stored.raw == words.raw


def _remaining(batches: Batches, stored: list[Observation], cancelled: threading.Event, file: Path) -> Batches:
    # A transcript is stored in one piece, so only a recording, whose words have times, can be half done.
    reached = max((each.start or 0 for each in stored), default=-1)
    for batch in batches:
        if cancelled.is_set():
            raise UserError(f"The import of {file.name} was cancelled. Import it again for the rest.")
        yield [words for words in batch if (words.start or 0) > reached]

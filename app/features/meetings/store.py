"""Meetings, their talk and their notes in the database."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlalchemy import delete
from sqlmodel import col, func, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.observations import Observation
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.features.meetings.events import MeetingChanged
from autoclawd.app.features.meetings.tables import MeetingItemRow, MeetingRow
from autoclawd.app.features.meetings.values import DraftItem, Meeting, MeetingStatus
from autoclawd.app.storage.conversations import ConversationStore
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.tables.memory import ConversationRow, ImportRow, ObservationRow

# A shorter import is a memo. Its notes can still be made from the Timeline.
FEWEST_IMPORTED_LINES = 8


def _meeting(row: MeetingRow) -> Meeting:
    return Meeting(
        id=row.id,
        title=row.title or (f"Call in {row.app}" if row.app else "Meeting"),
        status=MeetingStatus(row.status),
        thread=row.thread,
        started_at=row.started_at.astimezone(),
        ended_at=row.ended_at and row.ended_at.astimezone(),
        app=row.app,
        written_by=row.written_by,
        problem=row.problem,
    )


class MeetingStore:
    """Stores meetings and their items. A meeting holds no talk of its own: it names a stretch of the Timeline's."""

    def __init__(self, database: Database, observations: ObservationStore, conversations: ConversationStore) -> None:
        self._database = database
        self._observations = observations
        self._conversations = conversations

    def transaction(self) -> AbstractContextManager[object]:
        return self._database.write()

    def get(self, id: str) -> Meeting:
        with self._database.read() as session:
            row = session.get(MeetingRow, id)
            if row is None or row.status == MeetingStatus.REMOVED:
                raise NotFound(f"There is no meeting {id!r}. `autoclawd meetings list` shows them.")
            return _meeting(row)

    def newest(self, *statuses: MeetingStatus, limit: int | None = None) -> list[Meeting]:
        wanted = statuses or set(MeetingStatus) - {MeetingStatus.REMOVED}
        query = select(MeetingRow).where(col(MeetingRow.status).in_(wanted))
        with self._database.read() as session:
            return list(map(_meeting, session.exec(query.order_by(col(MeetingRow.started_at).desc()).limit(limit))))

    def add(self, status: MeetingStatus, thread: str, started_at: datetime, **columns: Any) -> Meeting:
        with self._database.write() as session:
            row = MeetingRow(id=new_id(), status=status, thread=thread, started_at=started_at, **columns)
            session.add(row)
            self._database.announce(MeetingChanged(row.id))
            return _meeting(row)

    def amend(self, id: str, **columns: Any) -> Meeting:
        with self._database.write() as session:
            self.get(id)
            row = session.get_one(MeetingRow, id).sqlmodel_update(columns)
            self._database.announce(MeetingChanged(id))
            return _meeting(row)

    def entitle(self, id: str, title: str) -> None:
        """With a title that was drawn from its words, unless it has been given one."""
        with self._database.write() as session:
            if not session.get_one(MeetingRow, id).is_named:
                self.amend(id, title=title)

    def remove(self, id: str) -> None:
        with self._database.write() as session:
            self.amend(id, status=MeetingStatus.REMOVED, title="", app="", problem="", is_named=False)
            session.exec(delete(MeetingItemRow).where(col(MeetingItemRow.meeting_id) == id))

    def adopt_imports(self) -> None:
        """Give each imported recording or transcript a meeting. A chat has dates and no offsets, and gets none."""
        talk = ConversationRow
        first, last = func.min(talk.started_at), func.max(talk.ended_at)
        has_offsets = select(ObservationRow.id).where(
            ObservationRow.session == talk.thread, col(ObservationRow.start).is_not(None)
        )
        query = (
            select(talk.thread, first, last)
            .where(col(talk.thread).in_(select(ImportRow.session).where(ImportRow.is_complete)))
            .where(col(talk.thread).not_in(select(MeetingRow.thread)))
            .group_by(talk.thread)
            .having(func.sum(talk.lines) >= FEWEST_IMPORTED_LINES, has_offsets.exists() | (first == last))
        )
        with self._database.write() as session:
            for thread, started_at, ended_at in session.exec(query).all():
                longest = select(talk).where(talk.thread == thread).order_by(col(talk.lines).desc())
                named = session.exec(longest).all()[0]
                columns = {"ended_at": ended_at, "title": named.title, "is_named": named.is_named}
                self.add(MeetingStatus.DUE, thread, started_at, **columns)

    def of_conversation(self, id: str) -> Meeting:
        """The meeting that most of it belongs to, or else a new one."""
        with self._database.write() as session:
            self.adopt_imports()
            talk = session.get_one(ConversationRow, self._conversations.get(id).id)
            for meeting in self.newest():
                if meeting.thread != talk.thread:
                    continue
                ended_at = meeting.ended_at or talk.ended_at
                if meeting.started_at == talk.started_at and ended_at < talk.ended_at:
                    return self.amend(meeting.id, ended_at=talk.ended_at, status=MeetingStatus.DUE)
                shared = min(ended_at, talk.ended_at) - max(meeting.started_at, talk.started_at)
                if 2 * shared >= talk.ended_at - talk.started_at:
                    return meeting
            columns = {"ended_at": talk.ended_at, "title": talk.title, "is_named": talk.is_named}
            return self.add(MeetingStatus.DUE, talk.thread, talk.started_at, **columns)

    def lines(self, meeting: Meeting) -> list[Observation]:
        """What was said in it, without what was said to AutoClawd."""
        talk = ConversationRow
        query = select(talk.id).where(talk.thread == meeting.thread, talk.ended_at >= meeting.started_at)
        query = query.where(talk.started_at <= meeting.ended_at) if meeting.ended_at else query
        with self._database.read() as session:
            ids = session.exec(query.order_by(col(talk.started_at))).all()
        heard = (line for id in ids for line in self._observations.in_conversation(id))
        return [
            line
            for line in heard
            if line.text and not line.is_command and meeting.started_at <= line.at <= (meeting.ended_at or line.at)
        ]

    def items(self, id: str) -> list[MeetingItemRow]:
        query = select(MeetingItemRow).where(MeetingItemRow.meeting_id == id).order_by(col(MeetingItemRow.at))
        with self._database.read() as session:
            return [MeetingItemRow(**row.model_dump()) for row in session.exec(query)]

    def item(self, id: str) -> MeetingItemRow:
        with self._database.read() as session:
            row = session.get(MeetingItemRow, id)
            if row is None or not row.text:
                raise NotFound(f"There is no item {id!r}. `autoclawd meetings show` gives their ids.")
            return MeetingItemRow(**row.model_dump())

    def add_item(self, id: str, draft: DraftItem, *, is_edited: bool = False) -> str:
        with self._database.write() as session:
            row = MeetingItemRow(id=new_id(), meeting_id=id, is_kept=is_edited, is_edited=is_edited, **asdict(draft))
            session.add(row)
            self._database.announce(MeetingChanged(id))
            return row.id

    def amend_item(self, id: str, **columns: Any) -> None:
        """For the user's changes, after which the item is kept."""
        with self._database.write() as session:
            meeting_id = self.item(id).meeting_id
            session.get_one(MeetingItemRow, id).sqlmodel_update({**columns, "is_kept": True})
            self._database.announce(MeetingChanged(meeting_id))

    def replace_items(self, id: str, drafts: Sequence[DraftItem]) -> None:
        """Those that the user has touched stay, and nothing new is drawn from their words."""
        with self._database.write() as session:
            unkept = col(MeetingItemRow.meeting_id) == id, ~col(MeetingItemRow.is_kept)
            session.exec(delete(MeetingItemRow).where(*unkept))
            taken = {(line, words) for row in self.items(id) for line, words in row.quotes}
            for draft in drafts:
                if taken.isdisjoint(draft.quotes):
                    self.add_item(id, draft)

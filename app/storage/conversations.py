"""Conversations. Each utterance joins one as it is stored."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, case, text, update
from sqlmodel import Session, col, func, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.memory import CONVERSATION_GAP, Conversation, ReadBy
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.events import MemoryChanged
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.memory import ConversationRow, ObservationRow

RECENT_LINES = 10_000


def _thread(row: ObservationRow) -> str:
    """Both sides of a call are one conversation. A file is apart from everything else that was said at its time."""
    return {Source.FILE: row.session, Source.TYPED: "typed"}.get(Source(row.source), "live")


def _belongs_to(talk: ConversationRow, row: ObservationRow) -> bool:
    # Where a transcript says only when each turn began, a long turn cannot be told from a silence.
    has_no_end = row.source == Source.FILE and row.start is not None and row.end is None
    return has_no_end or talk.started_at - CONVERSATION_GAP < row.at < talk.ended_at + CONVERSATION_GAP


def join_conversations(session: Session, rows: Iterable[ObservationRow]) -> None:
    """For new rows of one thread, before they are added."""
    talk = None
    for row in rows:
        ended_at = row.at + timedelta(seconds=max(0, (row.end or 0) - (row.start or 0)))
        if talk is None:
            query = select(ConversationRow).where(ConversationRow.thread == _thread(row))
            talk = session.exec(query.order_by(col(ConversationRow.ended_at).desc()).limit(1)).first()
        if talk is None or not _belongs_to(talk, row):
            talk = ConversationRow(
                id=new_id(),
                thread=_thread(row),
                source=row.source,
                source_name=row.source_name,
                started_at=row.at,
                ended_at=ended_at,
                read_by=ReadBy.NOTHING,
            )
            session.add(talk)
        talk.started_at = min(talk.started_at, row.at)
        talk.ended_at = max(talk.ended_at, ended_at)
        talk.lines = talk.lines + 1
        talk.read_by = ReadBy.NOTHING
        row.conversation_id = talk.id
    session.flush()


def _conversation(row: ConversationRow) -> Conversation:
    return Conversation(
        id=row.id,
        started_at=row.started_at.astimezone(),
        ended_at=row.ended_at.astimezone(),
        source=Source(row.source),
        source_name=row.source_name,
        title=row.title,
        summary=row.summary,
        lines=row.lines,
        project_id=row.project_id,
        read_by=ReadBy(row.read_by),
    )


class ConversationStore:
    """Reads the timeline's conversations, and stores their titles and summaries."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, id: str) -> Conversation:
        for found in self._find(col(ConversationRow.id) == id):
            return found
        raise NotFound(f"There is no conversation {id!r}. `autoclawd timeline show` lists them.")

    def between(self, since: datetime, until: datetime) -> list[Conversation]:
        """Those that began then, newest first."""
        return self._find(col(ConversationRow.started_at) >= since, col(ConversationRow.started_at) < until)

    def around(self, since: datetime, until: datetime) -> tuple[datetime | None, datetime | None]:
        """When the last conversation or episode before this span began, and the first one after it."""
        began = col(ConversationRow.started_at)
        noted = col(ObservationRow.at)
        # Written out, because SQLite uses a partial index only for the very same literal condition.
        episodes = select(noted).where(text("kind != 'utterance'"))
        with self._database.read() as session:
            before: list[datetime] = []
            after: list[datetime] = []
            for query, at in ((select(began), began), (episodes, noted)):
                before += session.exec(query.where(at < since).order_by(at.desc()).limit(1)).all()
                after += session.exec(query.where(at >= until).order_by(at).limit(1)).all()
        return max(before).astimezone() if before else None, min(after).astimezone() if after else None

    def unread(self, fewest_lines: int, analysed_by: str | None = None) -> list[Conversation]:
        """The newest that the rules have read, and the language model has not.

        With `analysed_by`, only recent ones in which that model has read a passage.
        """
        conditions = [col(ConversationRow.read_by) == ReadBy.RULES, col(ConversationRow.lines) >= fewest_lines]
        if analysed_by:
            # Among the newest lines only, since this is asked often and nothing indexes the column.
            newest = select(func.max(ObservationRow.id)).scalar_subquery()
            read = select(ObservationRow.conversation_id).where(
                col(ObservationRow.id) > newest - RECENT_LINES, ObservationRow.analysed_by == analysed_by
            )
            conditions.append(col(ConversationRow.id).in_(read))
        return self._find(*conditions, limit=50)

    def untouched(self) -> list[Conversation]:
        """Those that nothing has read since they changed, oldest first."""
        query = select(ConversationRow).where(text("read_by = 'nothing'")).order_by(col(ConversationRow.started_at))
        with self._database.read() as session:
            return list(map(_conversation, session.exec(query)))

    def amend(self, id: str, **columns: object) -> None:
        with self._database.write() as session:
            session.exec(update(ConversationRow).where(col(ConversationRow.id) == id).values(**columns))
            self._database.announce(MemoryChanged())

    def name(self, thread: str, title: str) -> None:
        """Give the conversations of an imported file its title, which they keep."""
        with self._database.write() as session:
            named = update(ConversationRow).where(col(ConversationRow.thread) == thread, ~col(ConversationRow.is_named))
            session.exec(named.values(title=title, is_named=True))
            self._database.announce(MemoryChanged())

    def describe(self, id: str, title: str, **columns: object) -> None:
        """With what was drawn from its words. A title that it was given stays, unless forgetting has cleared it."""
        keeps = col(ConversationRow.is_named) & (col(ConversationRow.title) != "")
        self.amend(id, title=case((keeps, ConversationRow.title), else_=title), is_named=keeps, **columns)

    def _find(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Conversation]:
        query = select(ConversationRow).where(*conditions).order_by(col(ConversationRow.started_at).desc())
        with self._database.read() as session:
            return list(map(_conversation, session.exec(query.limit(limit))))

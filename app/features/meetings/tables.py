"""Meetings and the lines of their notes."""

from datetime import datetime

from sqlalchemy import JSON
from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class MeetingRow(Row, table=True):
    """A removed import keeps a row with no words, so that it is not listed again."""

    __tablename__ = "meetings"

    id: str = Field(primary_key=True)
    status: str
    # As in the table of conversations.
    thread: str = Field(index=True)
    started_at: datetime
    ended_at: datetime | None = None
    title: str = ""
    is_named: bool = False
    app: str = ""
    written_by: str | None = None
    problem: str = ""


class MeetingItemRow(Row, table=True):
    """A removed item stays with no text, so that the same words do not give it again."""

    __tablename__ = "meeting_items"

    id: str = Field(primary_key=True)
    meeting_id: str = Field(foreign_key="meetings.id", ondelete="CASCADE", index=True)
    kind: str
    text: str
    at: datetime
    # Pairs of an utterance's id and words in it.
    quotes: list[list[str]] = Field(default_factory=list, sa_type=JSON)
    person: str | None = None
    taken_in: str | None = None
    due: datetime | None = None
    is_all_day: bool = False
    project_id: str | None = Field(default=None, foreign_key="projects.id", ondelete="SET NULL")
    task_id: str | None = Field(default=None, foreign_key="tasks.id", ondelete="SET NULL", index=True)
    done_at: datetime | None = None
    # The user has changed, added, run or removed it, so it stays when the notes are made again.
    is_kept: bool = False
    # Its text is the user's own.
    is_edited: bool = False

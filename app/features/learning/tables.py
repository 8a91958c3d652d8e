"""Recordings of chores, and the visits in which habits are noticed."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class RecordingRow(Row, table=True):
    """A recorded chore, with its story and all that has been built from it so far."""

    __tablename__ = "recordings"

    id: str = Field(primary_key=True)
    name: str = ""
    phase: str
    started_at: datetime
    story: str = ""
    told_by: str | None = None
    # Of every build, since each was told the story and is forgotten with it.
    task_ids: list[str] = Field(default_factory=list, sa_type=JSON)
    was_sent_back: bool = False
    problem: str = ""
    # What the build wrote, by path. The run's own folder is tidied away in time.
    files: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    capability: str | None = None


class MomentRow(Row, table=True):
    """What was said is not copied here: it is found among the observations, by time."""

    __tablename__ = "moments"

    id: str = Field(primary_key=True)
    recording_id: str = Field(foreign_key="recordings.id", ondelete="CASCADE", index=True)
    at: datetime
    until: datetime
    app: str | None = None
    title: str | None = None
    urls: list[str] = Field(default_factory=list, sa_type=JSON)
    text: str = ""
    actions: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    # It is kept with its step, so that deleting or forgetting that takes its gestures out of the routine.
    routine_part: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)


class VisitRow(Row, table=True):
    """One time that an app or a site came to the front."""

    __tablename__ = "visits"

    id: int | None = Field(default=None, primary_key=True)
    at: datetime = Field(index=True)
    place: str

"""Web apps, their routines, the replays of those, and batches."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index
from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class WebAppRow(Row, table=True):
    """A site that the owner added, and whether agents have been granted it."""

    __tablename__ = "webapps"

    id: str = Field(primary_key=True)
    url: str
    name: str
    created_at: datetime
    is_granted: bool = False


class RoutineRow(Row, table=True):
    """`steps` are the events of its action log."""

    __tablename__ = "routines"

    id: str = Field(primary_key=True)
    webapp_id: str = Field(foreign_key="webapps.id", ondelete="CASCADE", index=True)
    name: str
    url: str
    created_at: datetime
    steps: list[dict[str, Any]] = Field(sa_type=JSON)
    is_granted: bool = False
    is_sign_in: bool = False


class ReplayRow(Row, table=True):
    """One attempt at a routine, with how far it came and why it ended."""

    __tablename__ = "replays"

    id: str = Field(primary_key=True)
    routine_id: str = Field(foreign_key="routines.id", ondelete="CASCADE", index=True)
    origin: str
    at: datetime
    ended_at: datetime | None = None
    status: str
    step: int
    steps: int
    reason: str
    inputs: dict[str, str] = Field(sa_type=JSON)
    can_be_mended: bool
    exposure: str
    outputs: dict[str, Any] = Field(sa_type=JSON, sa_column_kwargs={"server_default": "{}"})


class ReplayTableRow(Row, table=True):
    """The rows of a table that a replay read. They are kept apart, so that listing replays does not load them."""

    __tablename__ = "replay_tables"

    replay_id: str = Field(primary_key=True, foreign_key="replays.id", ondelete="CASCADE")
    name: str = Field(primary_key=True)
    cells: list[list[str]] = Field(sa_type=JSON)


class ReplayPictureRow(Row, table=True):
    """The page where a routine last failed, as a JPEG in base64. By its `words`, forgetting can find it."""

    __tablename__ = "replay_pictures"

    replay_id: str = Field(primary_key=True, foreign_key="replays.id", ondelete="CASCADE")
    jpeg: str
    words: str


class BatchRunRow(Row, table=True):
    """A routine or a workflow, to be run for each of some rows."""

    __tablename__ = "batches"

    id: str = Field(primary_key=True)
    kind: str
    target: str = Field(index=True)
    name: str
    origin: str
    source: str
    created_at: datetime
    status: str
    reason: str
    notes: list[str] = Field(sa_type=JSON)
    repeats: bool


class BatchItemRow(Row, table=True):
    """One row of a batch. It has its own result, which outlasts the replay or the run that it `started`."""

    __tablename__ = "batch_rows"
    __table_args__ = (Index("ix_batch_rows_status", "status", "batch_id", "number"),)

    id: str = Field(primary_key=True)
    batch_id: str = Field(foreign_key="batches.id", ondelete="CASCADE", index=True)
    number: int
    inputs: dict[str, str] = Field(sa_type=JSON)
    status: str
    started: str | None
    reason: str
    outputs: dict[str, str] = Field(sa_type=JSON)

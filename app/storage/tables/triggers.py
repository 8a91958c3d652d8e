"""The owner's watched folders and webhooks."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class TriggerRow(Row, table=True):
    """With no `folder` it is a webhook. `granted_version` is the version of its target that it may start unasked."""

    __tablename__ = "triggers"

    id: str = Field(primary_key=True)
    kind: str
    target: str
    name: str
    arguments: dict[str, Any] = Field(sa_type=JSON)
    folder: str | None = None
    pattern: str = "*"
    token_hash: str | None = None
    granted_version: str | None = None
    created_at: datetime
    fired_at: datetime | None = None
    started: str | None = None
    problem: str | None = None


class TriggerMarkRow(Row, table=True):
    """A hash by which a trigger knows a file or a call that it has already dealt with."""

    __tablename__ = "trigger_marks"

    trigger_id: str = Field(primary_key=True, foreign_key="triggers.id", ondelete="CASCADE")
    mark: str = Field(primary_key=True)

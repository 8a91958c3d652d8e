"""Runs of workflows."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class WorkflowRunRow(Row, table=True):
    """`passed` counts the steps that are behind it. `started` has a task's or a replay's id, or null, for each step."""

    __tablename__ = "workflow_runs"

    id: str = Field(primary_key=True)
    slug: str = Field(index=True)
    name: str
    origin: str
    steps: list[dict[str, Any]] = Field(sa_type=JSON)
    inputs: dict[str, str] = Field(sa_type=JSON)
    context: str
    project: str | None
    files: list[str] = Field(sa_type=JSON)
    status: str = Field(index=True)
    reason: str
    passed: int
    started: list[str | None] = Field(sa_type=JSON)
    skipped: list[int] = Field(sa_type=JSON)
    created_at: datetime

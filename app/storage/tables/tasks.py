"""Projects, grants, tasks and their runs."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, UniqueConstraint
from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class ProjectRow(Row, table=True):
    """A folder that the user works in, with its names, autonomy and check."""

    __tablename__ = "projects"

    id: str = Field(primary_key=True)
    name: str = Field(unique=True)
    path: str = Field(unique=True)
    autonomy: str
    aliases: list[str] = Field(default_factory=list, sa_type=JSON)
    chosen_check: str | None = None
    was_offered_apply: bool = Field(default=False, sa_column_kwargs={"server_default": "0"})


class GrantRow(Row, table=True):
    """One thing that runs may always reach, in one project or in tasks that have none."""

    __tablename__ = "grants"
    __table_args__ = (UniqueConstraint("project_id", "access", "target"),)

    id: str = Field(primary_key=True)
    # With none, it is for tasks that have no project.
    project_id: str | None = Field(default=None, foreign_key="projects.id", ondelete="CASCADE")
    access: str
    target: str


class TaskRow(Row, table=True):
    """Something to do, with where it came from and its present status."""

    __tablename__ = "tasks"

    id: str = Field(primary_key=True)
    title: str
    details: str
    origin: str
    confidence: float
    project_id: str | None = Field(default=None, foreign_key="projects.id", ondelete="SET NULL", index=True)
    project_basis: str | None = None
    project_reason: str = Field(default="", sa_column_kwargs={"server_default": ""})
    is_standalone: bool = False
    is_question: bool = Field(default=False, sa_column_kwargs={"server_default": "0"})
    due: datetime | None = None
    is_all_day: bool = False
    is_deadline: bool = Field(default=False, sa_column_kwargs={"server_default": "0"})
    repeat_rule: str | None = None
    repeat_zone: str | None = None
    unclear_time: str | None = None
    remind_at: datetime | None = Field(default=None, index=True)
    starts_at: datetime | None = Field(default=None, index=True)
    priority: str
    tags: list[str] = Field(default_factory=list, sa_type=JSON)
    assignee: str | None = None
    attachments: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    # For a task that follows a skill or a capability: which, and on what.
    recipe: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    given: dict[str, Any] = Field(default_factory=dict, sa_type=JSON, sa_column_kwargs={"server_default": "{}"})
    mode: str
    status: str = Field(index=True)
    needs: str | None = None
    # Decided by whichever comes first: a run's diff or result, or a need for the owner.
    was_unattended: bool | None = None
    reason: str
    created_at: datetime = Field(index=True)
    updated_at: datetime


class EvidenceRow(Row, table=True):
    """Ties a task to an observation that caused it."""

    __tablename__ = "evidence"

    task_id: str = Field(foreign_key="tasks.id", ondelete="CASCADE", primary_key=True)
    observation_id: int = Field(foreign_key="observations.id", ondelete="CASCADE", primary_key=True, index=True)
    quote: str


class LessonRow(Row, table=True):
    """What the user taught the detector about some words. It goes when they do."""

    __tablename__ = "lessons"

    observation_id: int = Field(foreign_key="observations.id", ondelete="CASCADE", primary_key=True)
    text: str = Field(primary_key=True)
    is_task: bool
    at: datetime


class StatusChangeRow(Row, table=True):
    """One step in a task's history."""

    __tablename__ = "status_changes"

    id: int | None = Field(default=None, primary_key=True)
    task_id: str = Field(foreign_key="tasks.id", ondelete="CASCADE", index=True)
    status: str
    reason: str
    at: datetime


class UnsentCommentRow(Row, table=True):
    """A comment on a task's diff that has been written and not yet sent."""

    __tablename__ = "unsent_comments"

    id: str = Field(primary_key=True)
    task_id: str = Field(foreign_key="tasks.id", ondelete="CASCADE", index=True)
    comment: dict[str, Any] = Field(sa_type=JSON)
    at: datetime


class RunRow(Row, table=True):
    """One attempt at a task, with what it was told and what it made."""

    __tablename__ = "runs"
    __table_args__ = (UniqueConstraint("task_id", "number"),)

    id: str = Field(primary_key=True)
    task_id: str = Field(foreign_key="tasks.id", ondelete="CASCADE")
    number: int
    status: str
    prompt: str
    session: str | None = None
    request: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    # What the owner allowed for the rest of this run.
    allowed: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    questions: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    choices: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    cap: str | None = None
    answer: str | None = None
    reply: str | None = None
    summary: str = ""
    changes: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    held_back: list[str] = Field(default_factory=list, sa_type=JSON, sa_column_kwargs={"server_default": "[]"})
    started_from: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    committed: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    verdict: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    was_edited: bool = Field(default=False, sa_column_kwargs={"server_default": "0"})
    cost_usd: float = 0
    counted_usd: float = 0
    # Claude Code's own total for the session, which also prices turns on a local model.
    reported_usd: float = 0
    seconds: float = 0
    started_at: datetime


class ActivityRow(Row, table=True):
    """One thing that a run said or did."""

    __tablename__ = "activity"

    id: int | None = Field(default=None, primary_key=True)
    run_id: str = Field(foreign_key="runs.id", ondelete="CASCADE", index=True)
    kind: str
    text: str
    at: datetime

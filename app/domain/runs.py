"""Attempts at a task, and the record of what happened."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from autoclawd.app.domain.commits import Commit, CommitBase
from autoclawd.app.domain.grants import AccessRequest
from autoclawd.app.domain.lifecycle import TaskStatus


class StopCause(StrEnum):
    """What cut a run short: one of its limits, or a failure of the API or of Claude Code."""

    MONEY = "money"
    TURNS = "turns"
    TIME = "time"
    FAILURE = "failure"


@dataclass(frozen=True)
class QuestionOption:
    """One of the answers that Claude offers with a question."""

    label: str
    description: str = ""


@dataclass(frozen=True, kw_only=True)
class RunQuestion:
    """From Claude. The answer is any text: usually an option's label, or if it `takes_several`, labels with commas."""

    text: str
    options: tuple[QuestionOption, ...]
    takes_several: bool = False


@dataclass(frozen=True, kw_only=True)
class Run:
    """One attempt at a task. It goes on, as the same run, after an answer or a reply from the owner.

    While its task waits, `request` or `questions` says for what. With a `cap`, it was cut short and can be continued.
    `counted_usd` is the part of its cost that counts against the cap for one run, which Continue renews.
    `held_back` names the project's secret files that it was not given.
    """

    id: str
    status: TaskStatus
    cost_usd: float
    seconds: float
    summary: str
    request: AccessRequest | None
    started_at: datetime
    questions: tuple[RunQuestion, ...] = ()
    cap: StopCause | None = None
    counted_usd: float = 0
    held_back: tuple[str, ...] = ()
    start: CommitBase | None = None
    commit: Commit | None = None


class ActivityKind(StrEnum):
    """What a line in a run's log tells of."""

    SAID = "said"
    TOOL = "tool"
    OUTPUT = "output"
    NOTE = "note"
    RETRY = "retry"
    WAIT = "wait"


@dataclass(frozen=True)
class RunActivity:
    """One line in the log of what a run is doing."""

    kind: ActivityKind
    text: str
    at: datetime


@dataclass(frozen=True, kw_only=True)
class StatusChange:
    """One entry in a task's history."""

    status: TaskStatus
    reason: str
    at: datetime


@dataclass(frozen=True, kw_only=True)
class TaskLog:
    """What happened to a task: its statuses, and the prompt and steps of its newest run."""

    history: tuple[StatusChange, ...]
    prompt: str
    activity: tuple[RunActivity, ...]


@dataclass(frozen=True)
class RunTool:
    """A tool of ours, offered to a run over MCP from this process. `call` may block, and may raise `UserError`."""

    name: str
    description: str
    schema: dict[str, Any]
    call: Callable[[Mapping[str, Any]], object]

"""Tasks, and the words that caused them."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from autoclawd.app.domain.checks import Check
from autoclawd.app.domain.diffs import Change
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.recipes import Recipe
from autoclawd.app.domain.results import Attachment
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.runs import Run
from autoclawd.app.domain.text import plain
from autoclawd.app.domain.times.repeats import Repeat
from autoclawd.app.domain.times.values import Due
from autoclawd.app.domain.voices import Attribution

TITLE_CHARACTERS = 100


class TaskMode(StrEnum):
    """Who starts a task: the app by itself, the owner's click, or nobody, since it is the user's own to do."""

    AUTO = "auto"
    ASK = "ask"
    USER = "user"


class Priority(StrEnum):  # noqa: D101 (it is in a language model's schema, where a docstring would be read)
    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"


class ProjectBasis(StrEnum):
    """Why a task is taken to be about its project, firmest first."""

    CHOSEN = "chosen"
    NAMED = "named"
    PINNED = "pinned"
    DISCUSSED = "discussed"
    FRONT_WINDOW = "front_window"
    WORDS = "words"
    EDITED = "edited"

    @property
    def is_inferred(self) -> bool:
        return self not in (ProjectBasis.CHOSEN, ProjectBasis.NAMED, ProjectBasis.PINNED)


@dataclass(frozen=True, kw_only=True)
class Quote(Attribution):
    """The words that state a task, and the observation that holds them."""

    observation: str
    text: str
    origin: Origin
    source: Source
    source_name: str | None
    at: datetime


@dataclass(frozen=True, kw_only=True)
class Task:
    """One that `is_standalone` needs no project: it runs in an empty folder, and ends in a result to read.

    One that `is_question` only reads its project, and ends in an answer.
    `starts_at` is set while it waits for corrections before running, and `remind_at` until its reminder is answered.
    `unclear_time` is the words that said when it is due, if they were not understood.
    """

    id: str
    title: str
    details: str
    origin: Origin
    confidence: float
    project: str | None
    project_id: str | None
    project_basis: ProjectBasis | None
    is_standalone: bool
    due: datetime | None
    is_all_day: bool
    remind_at: datetime | None
    starts_at: datetime | None
    priority: Priority
    tags: tuple[str, ...]
    assignee: str | None
    evidence: tuple[str, ...]
    quotes: tuple[Quote, ...]
    mode: TaskMode
    status: TaskStatus
    needs: WaitReason | None
    reason: str
    cost_usd: float
    files: tuple[str, ...]
    changes: tuple[Change, ...]
    runs: tuple[Run, ...]
    created_at: datetime
    updated_at: datetime
    attachments: tuple[Attachment, ...] = ()
    recipe: Recipe | None = None
    project_reason: str = ""
    repeat: Repeat | None = None
    is_deadline: bool = False
    unclear_time: str | None = None
    is_question: bool = False
    check: Check | None = None

    @property
    def objection(self) -> str | None:
        """What its check has against applying its diff unread."""
        return self.check.objection(self.changes) if self.check else None

    @property
    def came_to_nothing(self) -> bool:
        """Whether its run was to change a project, and ended having changed nothing."""
        has_ended = self.status is TaskStatus.DONE and any(run.status is TaskStatus.DONE for run in self.runs[-1:])
        return has_ended and not (self.changes or self.is_standalone or self.is_question or self.recipe)

    @property
    def is_delicate(self) -> bool:
        """Whether its diff comes with a warning, and so has to be opened before it is applied."""
        if self.objection and self.status in (TaskStatus.REVIEW, TaskStatus.UNDONE):
            return True
        return self.status is TaskStatus.REVIEW and bool(self.reason or any(each.is_sensitive for each in self.changes))

    @property
    def is_waiting_on_someone(self) -> bool:
        """Whether it is a todo that another person has taken on, or been given."""
        return self.mode is TaskMode.USER and self.assignee is not None

    @property
    def as_due(self) -> Due | None:
        return Due(self.due, self.is_all_day, self.repeat, self.is_deadline) if self.due else None

    @property
    def is_for_later(self) -> bool:
        """Whether it is work that waits for its reminder, and asks nothing until then."""
        is_held = self.status is TaskStatus.PROPOSED and self.needs is WaitReason.APPROVAL
        return is_held and self.due is not None and not self.is_deadline

    def cites(self, quote: tuple[str, str]) -> bool:
        """Whether these words, with the id of their observation, are in its evidence."""
        return any(each.observation == quote[0] and quote[1] in each.text for each in self.quotes)

    def overlaps(self, quotes: Iterable[tuple[str, str]]) -> bool:
        """Whether it cites any of these, or a part of one, as when a sentence asked for two things."""
        return any(
            each.observation == id and (words in each.text or each.text.rstrip(".…?") in words)
            for id, words in quotes
            for each in self.quotes
        )

    @property
    def may_continue(self) -> bool:
        """Whether its run stopped at a cap, and is still as it was left."""
        is_at_rest = self.status in (
            TaskStatus.REVIEW,
            TaskStatus.UNDONE,
            TaskStatus.DONE,
            TaskStatus.FAILED,
            TaskStatus.INTERRUPTED,
        )
        return is_at_rest and any(run.cap for run in self.runs[-1:])


def as_title(text: str) -> str:
    title = plain(text).strip(" ,;:.!?") or plain(text)
    if len(title) > TITLE_CHARACTERS:
        title = textwrap.wrap(title, TITLE_CHARACTERS - 1)[0] + "…"
    return title[:1].upper() + title[1:]

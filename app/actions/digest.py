"""Doubtful tasks, and teaching the detector."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from autoclawd.app.actions.tasks import TASKS
from autoclawd.app.actions.timeline import OnDay, day_from
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.digest import BEST_OF_A_DAY, ranked
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.memory import Fact, FactKind
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.tasks import Task

if TYPE_CHECKING:
    from autoclawd.app.pipeline.analyst import Analyst
    from autoclawd.app.pipeline.intake import TaskIntake
    from autoclawd.app.pipeline.taught_detector import TaughtDetector
    from autoclawd.app.storage.facts import FactStore
    from autoclawd.app.storage.lessons import LessonStore
    from autoclawd.app.storage.observations import ObservationStore
    from autoclawd.app.storage.tasks import TaskStore

DIGEST = CommandGroup("digest", HelpSection.EVERYDAY, "What may have been meant as a task.")
DETECTOR = CommandGroup("detector", HelpSection.SENSES, "What your choices have taught the task detector.")


@dataclass(frozen=True)
class Digest:
    """`best` are the day's ten likeliest doubtful tasks. `possible` is all that has not lapsed by then, ranked."""

    decisions: list[Fact]
    results: list[Task]
    best: list[Task]
    possible: list[Task]


@dataclass(frozen=True)
class LessonCount:
    """How many passages the detector has been told were tasks, and were not."""

    tasks: int
    not_tasks: int


@action(DIGEST, needs=Right.READ)
def digest_show(tasks: TaskStore, fact_store: FactStore, *, day: OnDay = None) -> Digest:
    """Show a day's decisions and results, and what may have been meant as a task. None of it interrupts or runs."""
    from autoclawd.app.memory.timeline import bounds_of

    since, until = bounds_of(day_from(day))
    possible = ranked(task for task in tasks.newest(TaskStatus.POSSIBLE) if task.created_at < until)
    return Digest(
        decisions=fact_store.between(FactKind.DECISION, since, until),
        results=tasks.finished(since, until),
        best=[task for task in possible if task.created_at >= since][:BEST_OF_A_DAY],
        possible=possible,
    )


@action(TASKS, needs=Right.APPROVE)
def tasks_accept(tasks: TaskStore, taught: TaughtDetector, intake: TaskIntake, *, id: str) -> Task:
    """Bring a possible task out of the digest and into the Inbox. The detector learns from it."""
    with tasks.transaction():
        task = tasks.get(id)
        if task.status is not TaskStatus.POSSIBLE:
            raise UserError(f"That task's status is {task.status}. Only a possible one can be accepted.")
        taught.learn(task, is_task=True)
        return intake.revise(task, replace(intake.as_proposal(task), is_doubtful=False, confidence=1))


@action(TASKS, needs=Right.APPROVE)
def tasks_make(
    analyst: Analyst, taught: TaughtDetector, observations: ObservationStore, tasks: TaskStore, *, utterance: str
) -> Task:
    """Make a task of an utterance that was passed over, given its id. The detector learns from it."""
    heard = observations.get(utterance)
    if not heard.text:
        raise UserError("That utterance has no words. Choose another.")
    with tasks.transaction():
        task = analyst.order(heard)
        taught.learn(task, is_task=True)
        return task


@action(DETECTOR, needs=Right.READ)
def detector_show(lessons: LessonStore) -> LessonCount:
    """Show how much the detector has learned from accepting and dismissing."""
    verdicts = [is_task for _, is_task in lessons.newest()]
    return LessonCount(verdicts.count(True), verdicts.count(False))


@action(DETECTOR, needs=Right.CONFIGURE)
def detector_reset(lessons: LessonStore) -> LessonCount:
    """Make the detector forget what it has learned from you."""
    lessons.clear()
    return LessonCount(0, 0)

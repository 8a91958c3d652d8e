"""Doubtful tasks, and teaching the detector."""

from dataclasses import dataclass, replace

from autoclawd.app.actions.context import Context
from autoclawd.app.actions.timeline import OnDay, day_from
from autoclawd.app.domain.digest import BEST_OF_A_DAY, ranked
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.memory import Fact, FactKind
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.tasks import Task
from autoclawd.app.registry import action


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


@action(needs=Right.READ)
def digest_show(context: Context, day: OnDay = None) -> Digest:
    """Show a day's decisions and results, and what may have been meant as a task. None of it interrupts or runs."""
    from autoclawd.app.memory.timeline import bounds_of

    since, until = bounds_of(day_from(day))
    possible = ranked(task for task in context.tasks.newest(TaskStatus.POSSIBLE) if task.created_at < until)
    return Digest(
        decisions=context.memory().facts.between(FactKind.DECISION, since, until),
        results=context.tasks.finished(since, until),
        best=[task for task in possible if task.created_at >= since][:BEST_OF_A_DAY],
        possible=possible,
    )


@action(needs=Right.APPROVE)
def tasks_accept(context: Context, id: str) -> Task:
    """Bring a possible task out of the digest and into the Inbox. The detector learns from it."""
    judgement = context.judgement()
    with context.tasks.transaction():
        task = context.tasks.get(id)
        if task.status is not TaskStatus.POSSIBLE:
            raise UserError(f"That task's status is {task.status}. Only a possible one can be accepted.")
        judgement.teacher.learn(task, is_task=True)
        return judgement.intake.revise(
            task, replace(judgement.intake.as_proposal(task), is_doubtful=False, confidence=1)
        )


@action(needs=Right.APPROVE)
def tasks_make(context: Context, utterance: str) -> Task:
    """Make a task of an utterance that was passed over, given its id. The detector learns from it."""
    judgement, heard = context.judgement(), context.observations.get(utterance)
    if not heard.text:
        raise UserError("That utterance has no words. Choose another.")
    with context.tasks.transaction():
        task = judgement.analyst.order(heard)
        judgement.teacher.learn(task, is_task=True)
        return task


@action(needs=Right.READ)
def detector_show(context: Context) -> LessonCount:
    """Show how much the detector has learned from accepting and dismissing."""
    verdicts = [is_task for _, is_task in context.judgement().lessons.newest()]
    return LessonCount(verdicts.count(True), verdicts.count(False))


@action(needs=Right.CONFIGURE)
def detector_reset(context: Context) -> LessonCount:
    """Make the detector forget what it has learned from you."""
    context.judgement().lessons.clear()
    return LessonCount(0, 0)

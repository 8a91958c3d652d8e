"""The four orders about the task on the pill: run it, dismiss it, apply it and undo that."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.intents import ORDERS_ON_A_DIFF, Intent
from autoclawd.app.domain.lifecycle import UNDER_WAY, TaskStatus
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.tasks import Task
from autoclawd.app.pipeline.replies.on_show import TasksOnShow
from autoclawd.app.pipeline.replies.phrases import standing
from autoclawd.app.pipeline.spoken_actions import SpokenActions
from autoclawd.app.pipeline.talk import Sentence
from autoclawd.app.storage.tasks import TaskStore

# A toast goes by itself, perhaps just as the speaker draws breath.
JUST_GONE = timedelta(seconds=10)


class TaskNotShown(UserError):
    """The task that a spoken order would act on is no longer on show, so the speaker may mean another."""

    def __init__(self, task: Task, verb: str) -> None:
        super().__init__(f"Do you mean “{task.title}”? Say it again to {verb} it.")
        self.task = task


@dataclass(frozen=True)
class _Order:
    verb: str
    done: str
    statuses: frozenset[TaskStatus]


_UNFINISHED = {
    TaskStatus.POSSIBLE,
    TaskStatus.PROPOSED,
    TaskStatus.FAILED,
    TaskStatus.INTERRUPTED,
    TaskStatus.CANCELLED,
}
_DISMISSIBLE = {status for status in TaskStatus if status.may_become(TaskStatus.DISMISSED)}
_ORDERS = {
    Intent.RUN_IT: _Order("run", "Started", frozenset(_UNFINISHED)),
    Intent.DISMISS_IT: _Order("dismiss", "Dismissed", frozenset(_DISMISSIBLE)),
    Intent.APPLY_IT: _Order("apply", "Applied", frozenset({TaskStatus.REVIEW, TaskStatus.UNDONE})),
    Intent.UNDO_IT: _Order("undo", "Undone", frozenset({TaskStatus.APPLIED})),
}


@dataclass(frozen=True)
class TaskOrders:
    """Carries an order out through the registry, with the rights of whoever gave it.

    The owner's recognised voice may also apply and undo a diff that need not wait.
    """

    tasks: TaskStore
    on_show: TasksOnShow
    actions: SpokenActions

    def carry_out(self, intent: Intent, sentence: Sentence) -> tuple[Task, str]:
        """The task as it now is, and what to say of it. The error says why nothing was done."""
        heard = sentence.observation
        origin = sentence.origin
        said_at = sentence.at
        order = _ORDERS[intent]
        meant = self.on_show.meant_at(said_at)
        if not meant:
            raise UserError(f"No task is on the pill, so there is nothing to {order.verb}.")
        task = next((each for each in meant if each.status in order.statuses), meant[0])
        if intent is Intent.RUN_IT and task.status.is_active:
            return task, f"Already under way: {task.title}"
        if task.status not in order.statuses:
            cure = " Open it to go on." if task.status in UNDER_WAY and not task.status.is_active else ""
            raise UserError(f"“{task.title}” is {standing(task)}, so I did not {order.verb} it.{cure}")
        if intent is Intent.RUN_IT and not (task.project or task.is_standalone):
            raise UserError(f"“{task.title}” has no project. Open it and choose one.")
        if heard.source is Source.MICROPHONE and not self.on_show.meant_at(said_at, JUST_GONE):
            raise TaskNotShown(task, order.verb)
        if intent is Intent.APPLY_IT:
            self._require_seen(task, said_at)
        if intent in ORDERS_ON_A_DIFF and origin is Origin.ADDRESSED and heard.is_owner:
            _require_no_waiting(task, order.verb)
            origin = Origin.OWNER
        try:
            changed = self.actions.registry.perform(origin, self.actions.orders[intent], id=task.id)
        except Forbidden:
            cure = f"Hold push-to-talk and say it again, or click {order.verb.capitalize()}."
            raise UserError(f"Anyone can say the wake phrase, so it changes no files. {cure}") from None
        verdict = f". {task.check.headline}." if task.check and intent is Intent.APPLY_IT else ""
        return changed, f"{order.done}: {changed.title}{verdict}"

    def _require_seen(self, task: Task, said_at: datetime) -> None:
        if task.objection:
            raise UserError(f"I did not apply “{task.title}”. {task.objection}. Open it and read it first.")
        if task.is_delicate:
            raise UserError(f"The diff of “{task.title}” comes with a warning. Open it and read it first.")
        if self.tasks.history(task.id)[-1].at > said_at and task.status is TaskStatus.REVIEW:
            raise UserError(f"The diff of “{task.title}” came while you were speaking. Say it again to apply it.")


def _require_no_waiting(task: Task, verb: str) -> None:
    if any(change.is_sensitive for change in task.changes):
        raise UserError(
            f"A voice can be recorded, and “{task.title}” changes a file that always waits. Click {verb.capitalize()}."
        )

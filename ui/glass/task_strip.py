"""A task in two lines, with its next step a click away. The pill and toasts both show it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.tasks import Task, TaskMode
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import IconButton, button
from autoclawd.ui.glass.labels import ElidedLabel
from autoclawd.ui.glass.layout import column, refill, row
from autoclawd.ui.glass.task_buttons import DISMISS, DONE, SNOOZE, TaskButton, quick_button
from autoclawd.ui.glass.tokens import SMALL, Tone
from autoclawd.ui.state.tasks import TaskGroup, group_of

HEIGHT = 76


def _whose(task: Task) -> str:
    """Where it waits because of who spoke, that matters more than how it stands."""
    if group_of(task) is TaskGroup.WAITING_ON:
        return f"Waiting on {task.assignee}"
    doubted = [quote for quote in task.quotes if quote.origin is Origin.UNRECOGNISED]
    return wording.whose(doubted[0]) if doubted and task.needs is WaitReason.APPROVAL else ""


class TaskStrip(QFrame):
    """Shows a task in two lines on the pill or a toast, with its next step a click away."""

    def __init__(self, bridge: Bridge, open_task: Callable[[str], object]) -> None:
        super().__init__()
        self._bridge, self._open_task = bridge, open_task
        self.setFixedHeight(HEIGHT)
        self._title = ElidedLabel(bold=True)
        self._facts = ElidedLabel(size=SMALL)
        self._added = ElidedLabel(tone=Tone.GOOD, size=SMALL)
        self._removed = ElidedLabel(tone=Tone.FAILED, size=SMALL)
        self._buttons = row(spacing=6)
        self._buttons_for: object = None
        lower = row(self._facts, self._added, self._removed, None, self._buttons, spacing=3)
        self.setLayout(column(self._title, lower, spacing=4, margins=(12, 10, 10, 10)))

    def present(self, task: Task, step: str = "", *, is_reminder: bool = False, has_heading: bool = False) -> None:
        """It leads with a diff's verdict, unless it `has_heading` that does."""
        label, tone = wording.standing(task)
        has_diff = task.status is TaskStatus.REVIEW and not is_reminder
        self._title.say(task.title)
        tells_verdict = has_diff and task.check is not None and not has_heading
        if tells_verdict:
            self._facts.say(wording.facts(label, task.project), tone)
        elif has_diff:
            self._facts.say(wording.facts(task.project, wording.files(task)), Tone.FAINT)
        else:
            self._facts.say(wording.step(step) or wording.facts(_whose(task) or label, task.project), tone)
        for line, text in (
            (self._added, f"+{sum(each.added for each in task.changes)}"),
            (self._removed, f"−{sum(each.removed for each in task.changes)}"),
        ):
            line.say(text)
            line.setMinimumWidth(line.sizeHint().width())
            # The verdict has first call on the room.
            line.setVisible(has_diff and not tells_verdict)
        choice = quick_button(task)
        choices = [choice] if choice else []
        if is_reminder:
            later = choices if task.is_for_later else []
            choices = [SNOOZE, DONE, *later] if task.mode is TaskMode.USER else [SNOOZE, *later]
        can_open = len(choices) < 2 and group_of(task) is not TaskGroup.RUNNING
        asks = task.status is TaskStatus.PROPOSED and not (task.starts_at or is_reminder)
        # Rebuilt only when they change, or a click would be lost each time that the run takes a step.
        key = (task.id, has_diff, choices, can_open, asks)
        if self._buttons_for != key:
            self._buttons_for = key
            look = "" if choices else "primary"
            opening = button("Review" if has_diff else "Open", lambda: self._open_task(task.id), look, compact=True)
            buttons = [*([opening] if can_open else []), *(self._button(task, each) for each in choices)]
            dismissing = partial(self._bridge.call, DISMISS.action, id=task.id)
            refill(self._buttons, [*buttons, *([IconButton("close", DISMISS.label, dismissing)] if asks else [])])

    def _button(self, task: Task, choice: TaskButton) -> QWidget:
        acting = partial(self._bridge.call, choice.action, id=task.id, **choice.arguments)
        return button(choice.label, acting, choice.look, compact=True)

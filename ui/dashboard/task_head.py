"""The top of a task's card: what the task is, why it exists, and how it stands."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.text import inert
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.attachments import AttachmentRow
from autoclawd.ui.dashboard.check_row import CheckRow
from autoclawd.ui.dashboard.held_back import HeldBackRow
from autoclawd.ui.dashboard.questions import QuestionForm
from autoclawd.ui.dashboard.task_facts import TaskFacts
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.labels import Label, Notice
from autoclawd.ui.glass.layout import YieldingArea, column, quoted, refill, row
from autoclawd.ui.glass.markdown import MarkdownView
from autoclawd.ui.glass.tokens import SMALL, Tone
from autoclawd.ui.state import AppState

_WAITING_FOR_CORRECTIONS = "It starts when the talk pauses. Until then, a correction or “never mind” costs nothing."


class TaskHead(YieldingArea):
    """Shows a task's title, facts, quotes, questions and summary. `resized` tells that they need another height."""

    resized = Signal()

    def __init__(self, state: AppState, bridge: Bridge, more: QWidget, receipt: Notice, error: Notice) -> None:
        parts = column()
        super().__init__(parts)
        self.facts = TaskFacts(state, bridge, error)
        self.check = CheckRow()
        self.attachments = AttachmentRow(bridge, error)
        self.question_form = QuestionForm()
        self._title = Label(size=18, bold=True)
        self._quotes = column(spacing=3, margins=(0, 2, 0, 2))
        self._reason = Notice()
        self._details = Label()
        self._summary = MarkdownView("Claude's summary")
        self._held_back = HeldBackRow(bridge, receipt, error)
        top = row(self._title, column(more, None), grow=self._title)
        why = (top, self.check, self.facts, 2, quoted(self._quotes), 2, self._details, self.attachments)
        standing = (self._reason, self.question_form, self._summary, self._held_back)
        parts.addLayout(column(*why, *standing, None, spacing=10))
        self.facts.resized.connect(self.resized)
        self._summary.resized.connect(self.resized)

    def present(self, task: Task) -> None:
        _, tone = wording.standing(task)
        self.facts.present(task)
        self.attachments.present(task)
        self._held_back.present(task)
        self.check.present(task)
        self.question_form.present(task.runs[-1].questions if task.needs is WaitReason.ANSWER else ())
        self._title.setText(task.title)
        self._details.say(task.details if task.quotes else "")
        said = [(Label(words), Label(source, Tone.FAINT, SMALL)) for words, source in wording.causes(task, now())]
        refill(self._quotes, [label for pair in said for label in pair])
        sensitive = ", ".join(change.path for change in task.changes if change.is_sensitive)
        warning = f"Read with care: {sensitive}" if sensitive and task.status is TaskStatus.REVIEW else ""
        warning = _WAITING_FOR_CORRECTIONS if task.starts_at else warning
        is_calm = bool(task.starts_at) or not task.status.is_open or task.status is TaskStatus.POSSIBLE
        self._reason.say(
            "\n".join(
                filter(None, ("" if task.needs in (WaitReason.PROJECT, WaitReason.ANSWER) else task.reason, warning))
            ),
            Tone.SECONDARY if is_calm else Tone.FAILED if tone is Tone.FAILED else Tone.WAITING,
        )
        has_summary = task.runs and not (task.status.is_active or wording.has_result(task))
        self._summary.present(inert(task.runs[-1].summary) if has_summary else "")

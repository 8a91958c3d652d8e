"""The verdict at the top of a task's card."""

from PySide6.QtGui import QShowEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from autoclawd.app.domain.checks import Check
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.tasks import Task
from autoclawd.ui.dashboard.activity import read_only
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.labels import Chip, ElidedLabel, Label
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.tokens import SMALL, Tone, monospace

_NO_CHECK = "No check was run on this diff. A project's check is set in Projects."


def shown_check(task: Task) -> Check | None:
    """While a run goes on, its last verdict is about an earlier diff."""
    return None if task.status.is_active or task.status is TaskStatus.WAITING else task.check


class _Output(QPlainTextEdit):
    def showEvent(self, event: QShowEvent) -> None:
        """A check's summary is at its end, to which a hidden view cannot scroll."""
        super().showEvent(event)
        self.ensureCursorVisible()


class CheckRow(QWidget):
    """Gives the verdict of the project's check at the top of a task's card.

    Hidden while a task has no finished diff. `output` is a page for the card's tabs.
    """

    def __init__(self) -> None:
        super().__init__()
        self._verdict = Chip()
        self._command = ElidedLabel(tone=Tone.FAINT, size=SMALL)
        self._remarks = Label(tone=Tone.SECONDARY, size=SMALL)
        self.output = read_only(_Output(), "Check")
        self.output.setFont(monospace())
        self.setLayout(column(row(self._verdict, self._command, grow=self._command), self._remarks, spacing=4))
        self.hide()

    def present(self, task: Task) -> None:
        check = shown_check(task)
        self.setVisible(check is not None or task.status is TaskStatus.REVIEW)
        self._verdict.say(*wording.verdict(check))
        took = wording.duration(max(check.seconds, 1)) if check and check.seconds else ""
        self._command.say(wording.facts(check.command, took) if check else "")
        self._remarks.say(wording.breakable(" ".join(check.remarks)) if check else _NO_CHECK)
        text = f"$ {check.command}\n{check.output}" if check and check.output else ""
        if text != self.output.toPlainText():
            self.output.setPlainText(text)
            self.output.moveCursor(QTextCursor.MoveOperation.End)

"""The reply to the newest words that were said to AutoClawd, or typed into the hotkey's box."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtWidgets import QWidget

from autoclawd.app import events
from autoclawd.app.domain.answers import Answer
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.text import inert
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass.answer_view import AnswerView
from autoclawd.ui.glass.controls import IconButton
from autoclawd.ui.glass.labels import ElidedLabel
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.sources import OpenHit
from autoclawd.ui.glass.tokens import FLOATING_WIDTH

ANSWER_MS, REPLY_MS = 90_000, 10_000


class PillAnswer(QWidget):
    """Shows on the pill, for a while, the reply to the newest question or order."""

    changed = Signal()

    def __init__(
        self,
        bridge: Bridge,
        open_hit: OpenHit,
        open_answer: Callable[[str], object],
        open_task: Callable[[str], object],
    ) -> None:
        super().__init__()
        self.answer: Answer | None = None
        self.task_id: str | None = None
        self._open_answer, self._open_task = open_answer, open_task
        self._question = ElidedLabel(bold=True)
        self._view = AnswerView(open_hit, is_brief=True)
        self._more = more = IconButton("arrow-expand", "Open in Search", self._open)
        close = IconButton("close", "Close the answer", self.put_away)
        title = row(self._question, more, close, spacing=0, margins=(10, 0, 2, 0), grow=self._question)
        self._column = column(title, self._view, spacing=2, margins=(8, 0, 8, 8))
        self.setLayout(self._column)
        self.setFixedWidth(FLOATING_WIDTH)
        self._linger = QTimer(self, singleShot=True)
        self._linger.timeout.connect(self.put_away)
        bridge.happened.connect(self._notice)

    def sizeHint(self) -> QSize:
        return QSize(FLOATING_WIDTH, self._column.totalHeightForWidth(FLOATING_WIDTH))

    def show_reply(self, answer: Answer, task_id: str | None) -> None:
        """It is short and is not stored, so it soon goes."""
        self._show(answer, is_whole=True, task_id=task_id, is_stored=False)
        self._linger.start(REPLY_MS)

    def show_result(self, task: Task) -> None:
        """What the run of a question about code ended in."""
        summary = inert(task.runs[-1].summary)
        answer = Answer(id=task.id, at=task.updated_at, question=task.title, answer=summary, note=task.reason)
        self._show(replace(answer, intent=Intent.CODE_QUESTION), is_whole=True, task_id=task.id)

    def put_away(self) -> None:
        if self.answer:
            self._view.present(replace(self.answer, answer="", passages=()), is_whole=False)
            self._question.say("")
            self.answer = self.task_id = None
            self.changed.emit()

    def _notice(self, event: events.Event) -> None:
        current = self.answer
        match event:
            case events.QuestionAsked(answer):
                self._show(answer, is_whole=False)
            case events.AnswerWritten(answer, is_whole) if current and answer.id == current.id:
                self._show(answer, is_whole=is_whole)
            case events.AnswerDropped(id, reason) if current and id == current.id and reason:
                self._show(Answer(id=id, at=current.at, question=current.question, note=reason), is_whole=True)
            case events.AnswerDropped(id) if current and id == current.id:
                self.put_away()
            case events.Forgotten():
                self.put_away()

    def _open(self) -> None:
        if self.task_id:
            self._open_task(self.task_id)
        elif self.answer:
            self._open_answer(self.answer.id)

    def _show(self, answer: Answer, *, is_whole: bool, task_id: str | None = None, is_stored: bool = True) -> None:
        self.answer, self.task_id = answer, task_id
        self._question.say(answer.question)
        self._view.present(answer, is_whole=is_whole)
        # At once, or the pill would be measured with the height of the last answer.
        self._view.layout().activate()  # type: ignore[union-attr]
        self._more.change("arrow-expand", "Open the task" if task_id else "Open in Search")
        self._more.setVisible(bool(task_id) or (is_whole and is_stored and bool(answer.answer)))
        if is_whole:
            self._linger.start(ANSWER_MS)
        else:
            self._linger.stop()
        self.changed.emit()

"""Claude's questions, each with its options and room for an answer of your own."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from autoclawd.app.domain.runs import RunQuestion
from autoclawd.ui.glass.controls import TextField, button
from autoclawd.ui.glass.labels import Label
from autoclawd.ui.glass.layout import column, frame, refill, row
from autoclawd.ui.glass.tokens import SMALL, Tone
from autoclawd.ui.glass.wording import shorten


class QuestionForm(QWidget):
    """Collects the user's answers to the questions that a run has asked.

    An option fills in its question's box. With one question that takes one answer, it is sent at once.
    """

    answered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._questions: tuple[RunQuestion, ...] = ()
        self._boxes: list[QLineEdit] = []
        self._cards = column()
        self.setLayout(self._cards)
        self.hide()

    @property
    def answers(self) -> list[str]:
        return [box.text() for box in self._boxes]

    def present(self, questions: tuple[RunQuestion, ...]) -> None:
        if questions != self._questions:
            self._questions = questions
            self._boxes = [TextField("Your answer") for _ in questions]
            refill(self._cards, list(map(self._card, questions, self._boxes)))
            self.setVisible(bool(questions))

    def _card(self, question: RunQuestion, box: QLineEdit) -> QWidget:
        box.returnPressed.connect(self.answered)
        options = []
        for option in question.options:
            choose = button(shorten(option.label, 28), partial(self._choose, question, box, option.label), compact=True)
            about = Label(option.description, Tone.SECONDARY, SMALL)
            options.append(row(choose, about, grow=about))
        return frame(column(Label(question.text, bold=True), *options, box, margins=(14, 12, 14, 14)), "card")

    def _choose(self, question: RunQuestion, box: QLineEdit, label: str) -> None:
        earlier = [box.text()] if question.takes_several and box.text() else []
        box.setText(", ".join([*earlier, label]))
        if len(self._questions) == 1 and not question.takes_several:
            self.answered.emit()

"""The Search page's right half: one question, and its answer as it is written."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QStackedWidget

from autoclawd.app import events
from autoclawd.app.actions.answers import answers_remove, ask
from autoclawd.app.domain.answers import Answer
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.text import plain
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.dashboard.search_filters import ChosenFilters
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.answer_view import AnswerView
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import ElidedLabel, Label
from autoclawd.ui.glass.layout import column, frame, row, scrolling
from autoclawd.ui.glass.sources import OpenHit
from autoclawd.ui.glass.tokens import HEADING, SMALL, Tone

_ADVICE = "Type to search. Press Enter to ask, as in “What did we decide about the pricing page?”"


class AnswerPane(QStackedWidget):
    """Shows one question on the Search page, with its answer as it is written."""

    def __init__(self, bridge: Bridge, open_hit: OpenHit, turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._bridge = bridge
        self.answer: Answer | None = None
        # One at a time, since each holds one of the bridge's few threads. The newest waits its turn.
        self._asking: list[tuple[Answer, ChosenFilters]] = []
        self._question = Label(size=HEADING + 3, bold=True)
        self._facts = ElidedLabel(tone=Tone.FAINT, size=SMALL)
        self._view = AnswerView(open_hit, is_brief=False)
        self._choose = button("Choose a model", partial(turn_to, "Settings/Answers and chat"), "link")
        self._tools = frame(row(self._choose, None, button("Remove", self._remove), button("Copy", self._copy)))
        body = scrolling(column(self._question, self._facts, 8, self._view, None, margins=(24, 26, 24, 8)))
        self.addWidget(EmptyState("Ask your memory", _ADVICE))
        self.addWidget(frame(column(body, row(self._tools, margins=(18, 0, 24, 18)), grow=body)))
        bridge.happened.connect(self._notice)

    def ask(self, question: str, wanted: ChosenFilters) -> None:
        if self._asking and self._asking[-1] == (self.answer, wanted) and self._question.text() == plain(question):
            return
        asked, was_idle = Answer(id="", at=now(), question=plain(question)), not self._asking
        self._asking[1:] = [(asked, wanted)]
        self.present(asked, is_whole=False)
        if was_idle:
            self._ask_first()

    def present(self, answer: Answer | None, *, is_whole: bool = True) -> None:
        self.answer = answer
        self.setCurrentIndex(int(answer is not None))
        answer = answer or Answer(id="", at=now(), question="")
        self._question.setText(wording.shorten(answer.question, 300))
        self._facts.say(wording.facts(wording.ago(answer.at, now()), answer.model))
        self._view.present(answer, is_whole=is_whole)
        self._tools.setVisible(is_whole and bool(answer.id))
        self._choose.setVisible(answer.model is None and bool(answer.note))

    def _ask_first(self) -> None:
        asked, wanted = self._asking[0]

        def finish(answer: Answer) -> None:
            if self.answer is asked:
                self.present(answer)
            del self._asking[0]
            if self._asking:
                self._ask_first()

        pending = self._bridge.call(ask, question=asked.question, **wanted)
        pending.then(finish).catch(lambda why: finish(replace(asked, note=why)))

    def _notice(self, event: events.Event) -> None:
        shown = self.answer
        match event:
            case events.AnswerWritten(answer, False) if self._asking and shown is self._asking[0][0]:
                if answer.question == shown.question:
                    self._view.present(answer, is_whole=False)
            case events.AnswerDropped(id, "") if shown and shown.id == id:
                self.present(None)
            case events.Forgotten():
                self.present(None)

    def _copy(self) -> None:
        if answer := self.answer:
            sources = [f"[{number}] {hit.text}" for number, hit in answer.numbered().items() if answer.model]
            QGuiApplication.clipboard().setText("\n".join([answer.answer, *sources]))

    def _remove(self) -> None:
        if self.answer:
            self._bridge.call(answers_remove, id=self.answer.id)

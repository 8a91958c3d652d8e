"""One message, and Dot's answer as it is written: text, tools, cards and files."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QPainter
from PySide6.QtWidgets import QWidget

from autoclawd.app.domain.cards import Card
from autoclawd.app.features.assistant.actions.chat import chat_save
from autoclawd.app.features.assistant.values.threads import Exchange, ExchangeEnding, ToolStep, ToolStepStatus
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import PageLink, TurnTo
from autoclawd.ui.features.assistant.card import CardView
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import ChipButton, IconButton, PaintedButton, button
from autoclawd.ui.glass.dialogs import choose_folder
from autoclawd.ui.glass.icons import paint_icon
from autoclawd.ui.glass.labels import Chip, ElidedLabel, Label, Notice, paint_line
from autoclawd.ui.glass.layout import column, frame, row
from autoclawd.ui.glass.markdown import MarkdownView
from autoclawd.ui.glass.tokens import SMALL, Tone, colour, monospace

DETAIL_CHARACTERS = 1500
_MARKS = {
    ToolStepStatus.RUNNING: ("progress-clock", Tone.RUNNING),
    ToolStepStatus.DONE: ("check", Tone.GOOD),
    ToolStepStatus.FAILED: ("alert-circle-outline", Tone.FAILED),
    ToolStepStatus.ASKED: ("hand-back-right-outline", Tone.WAITING),
}


# Where in the dashboard the user can follow what a step set going.
LinkFor = Callable[[ToolStep], PageLink | None]


class _StepLine(PaintedButton):
    def __init__(self, step: ToolStep) -> None:
        super().__init__(step.label)
        self.setCheckable(True)
        self.step = step

    def sizeHint(self) -> QSize:
        return QSize(100, 22)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.drawRoundedRect(area, 6, 6)
        icon, tone = _MARKS[self.step.status]
        paint_icon(painter, QRectF(0, 0, 16, self.height()), icon, colour(tone), 14)
        tone = Tone.PRIMARY if self.underMouse() else Tone.SECONDARY
        used = paint_line(painter, area.adjusted(22, 0, 0, 0), self.step.label, tone, SMALL)
        words = (each for name, each in self.step.arguments.items() if isinstance(each, str) and name != "id")
        paint_line(painter, area.adjusted(30 + used, 0, 0, 0), wording.facts(*words), Tone.FAINT, SMALL)


class _StepView(QWidget):
    """A click on its line shows what was sent to the tool, and what came back."""

    def __init__(self, step: ToolStep, thread_id: str, bridge: Bridge) -> None:
        super().__init__()
        self._thread_id, self._bridge = thread_id, bridge
        self._line = _StepLine(step)
        self._detail = Label(tone=Tone.FAINT)
        self._detail.setFont(monospace())
        self._detail.setContentsMargins(22, 0, 0, 4)
        self._line.toggled.connect(lambda: self._show_detail())
        self._card: CardView | None = None
        self._has_file = False
        self._parts = column(self._line, self._detail, spacing=4)
        self.setLayout(self._parts)

    def present(self, step: ToolStep, card: Card | None) -> None:
        self._line.step = step
        self._line.setAccessibleName(f"{step.label}: {step.status}")
        self._line.update()
        self._show_detail()
        if card and not self._card:
            self._card = CardView(card, self._bridge)
            self._parts.addWidget(self._card)
            self._parts.addSpacing(8)
        if card and self._card:
            self._card.present(card)
        if step.file and not self._has_file:
            self._has_file, self._saved = True, ElidedLabel(tone=Tone.FAINT, size=SMALL)
            choose = partial(choose_folder, self.window(), f"Save {step.file} in", partial(self._save, step.file))
            self._parts.addLayout(
                row(ChipButton(f"Save {step.file}", "download", choose, Tone.ACCENT), self._saved, None)
            )
            self._parts.addSpacing(8)

    def _show_detail(self) -> None:
        step = self._line.step
        sent = f"{step.tool} {json.dumps(step.arguments, ensure_ascii=False)}"
        both = (wording.shorten(each, DETAIL_CHARACTERS) for each in (sent, step.result))
        self._detail.say(wording.breakable("\n".join(both)) if self._line.isChecked() else "")

    def _save(self, name: str, folder: Path) -> None:
        self._bridge.call(chat_save, id=self._thread_id, name=name, folder=folder).then(
            lambda at: self._saved.say(f"Saved as {at}")
        )


class ExchangeView(QWidget):
    """Shows one message and Dot's answer, with its tools, cards and files, as it is written."""

    def __init__(self, exchange: Exchange, bridge: Bridge, turn_to: TurnTo, link_for: LinkFor) -> None:
        super().__init__()
        self._link_for = link_for
        self._bridge, self._exchange = bridge, exchange
        self._link = button("", lambda: turn_to(self._place), "link")
        self._place = ""
        self._texts: list[MarkdownView] = []
        self._steps: dict[str, _StepView] = {}
        self._answer, self._reason = column(spacing=4), Notice()
        self._state = ElidedLabel(tone=Tone.FAINT, size=SMALL)
        self._copy = IconButton("content-copy", "Copy", self._copy_it)
        said = Label(wording.breakable(exchange.text))
        said.setWordWrap(len(exchange.text) > 50)
        files = (Chip(each.name) for each in exchange.attachments)
        bubble = frame(column(said, *files, spacing=4, margins=(14, 9, 14, 9)), "inset")
        question = row(64, *(() if said.wordWrap() else (None,)), bubble, margins=(0, 4, 0, 8))
        parts = (self._answer, self._reason, row(self._state, None, self._link, self._copy))
        self.setLayout(column(*(() if exchange.card_id else (question,)), *parts, spacing=4))

    def present(self, exchange: Exchange, cards: Mapping[str, Card]) -> None:
        self._exchange = exchange
        for place, each in enumerate(exchange.rounds):
            if place == len(self._texts):
                self._texts.append(MarkdownView("Dot's answer"))
                self._answer.addWidget(self._texts[-1])
            self._texts[place].present(each.text)
            for step in each.steps:
                if step.id not in self._steps:
                    self._steps[step.id] = _StepView(step, exchange.thread_id, self._bridge)
                    self._answer.addWidget(self._steps[step.id], alignment=Qt.AlignmentFlag.AlignTop)
                self._steps[step.id].present(step, cards.get(step.card_id or ""))
        self._reason.say(exchange.reason, Tone.FAILED if exchange.ending is ExchangeEnding.FAILED else Tone.WAITING)
        self._state.say({None: "Dot is working…", ExchangeEnding.STOPPED: "Stopped"}.get(exchange.ending, ""))
        links = filter(None, map(self._link_for, reversed(exchange.steps)))
        link = next(links, PageLink("", ""))
        label, self._place = link.label, link.place
        self._link.setText(label)
        self._link.setAccessibleName(label)
        self._link.setVisible(bool(label))
        self._copy.setVisible(bool(exchange.ending and exchange.answer))

    def _copy_it(self) -> None:
        QGuiApplication.clipboard().setText(self._exchange.answer)

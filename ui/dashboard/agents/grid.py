"""Capabilities, as cards in three columns."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QStackedWidget, QWidget

from autoclawd.app.domain.capabilities import Capability
from autoclawd.ui.contributions import Advice
from autoclawd.ui.dashboard.agents.standing import found, places, standing
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.glass.controls import PaintedButton, button
from autoclawd.ui.glass.emblem import Emblem
from autoclawd.ui.glass.labels import ElidedLabel, Label, paint_line, set_tip
from autoclawd.ui.glass.layout import column, refill, row, scrolling
from autoclawd.ui.glass.tokens import CARD_RADIUS, SMALL, Tone, colour, font
from autoclawd.ui.glass.wording import counted, facts

COLUMNS, MOST_SHOWN, DESCRIPTION_LINES, LINE_HEIGHT = 3, 90, 3, 16


class _Paragraph(QWidget):
    """A few lines, of which the last is elided."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._words = text[:600].split()
        self.setAccessibleName(" ".join(self._words))
        self.setFixedHeight(DESCRIPTION_LINES * LINE_HEIGHT + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        width_of, lines = QFontMetrics(font(SMALL)).horizontalAdvance, self._words[:1]
        for word in self._words[1:]:
            if len(lines) < DESCRIPTION_LINES and width_of(f"{lines[-1]} {word}") >= self.width():
                lines.append(word)
            else:
                lines[-1] += f" {word}"
        with QPainter(self) as painter:
            for place, line in enumerate(lines):
                paint_line(
                    painter, QRectF(0, place * LINE_HEIGHT, self.width(), LINE_HEIGHT), line, Tone.SECONDARY, SMALL
                )


class _Card(PaintedButton):
    def __init__(self, capability: Capability, on_open: Callable[[], object], on_run: Callable[[], object]) -> None:
        super().__init__(f"Open {capability.name}")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: on_open())
        set_tip(self, capability.name)
        state, tone = standing(capability) or (capability.category.capitalize(), Tone.FAINT)
        apps = ElidedLabel(", ".join(places(capability)) or "Any app", Tone.SECONDARY, SMALL)
        where = column(None, apps, ElidedLabel(state, tone, SMALL), None, spacing=0)
        about = _Paragraph(capability.description)
        category = capability.category.capitalize() if standing(capability) else ""
        steps = ElidedLabel(facts(counted(len(capability.steps), "step"), category), Tone.FAINT, SMALL)
        run = button("Run", on_run, "" if standing(capability) else "primary", compact=True)
        run.setAccessibleName(f"Run {capability.name}")
        top = row(Emblem(capability.emoji), where, spacing=10, grow=where)
        parts = (top, 4, ElidedLabel(capability.name, bold=True), about, row(steps, run, grow=steps))
        self.setLayout(column(*parts, spacing=4, margins=(14, 14, 12, 12)))
        self.setFixedHeight(124 + about.height())

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.setPen(colour(Tone.ACCENT, 0.6) if self.underMouse() or self.hasFocus() else colour("line"))
        painter.setBrush(colour("card"))
        painter.drawRoundedRect(area, CARD_RADIUS, CARD_RADIUS)


class CapabilityGrid(QStackedWidget):
    """Shows the capabilities that match a search as cards, each with a Run button."""

    def __init__(
        self, turn_to: Callable[[str], object], run: Callable[[Capability], object], advice: Advice | None
    ) -> None:
        super().__init__()
        self._turn_to, self._run, self._advice = turn_to, run, advice
        self._shown: object = None
        self._cells = QGridLayout()
        self._empty_state = EmptyState()
        self._more = Label(tone=Tone.FAINT, size=SMALL)
        self._cells.setSpacing(12)
        for place in range(COLUMNS):
            self._cells.setColumnStretch(place, 1)
        self._cards = scrolling(column(self._cells, self._more, None, margins=(24, 0, 24, 24)))
        self.addWidget(self._cards)
        self.addWidget(self._empty_state)

    def present(self, capabilities: Sequence[Capability], query: str) -> None:
        wanted = found(capabilities, query)
        shown = (wanted, bool(capabilities))
        if self._shown == shown:
            return
        self._shown = shown
        refill(self._cells, [])
        for place, each in enumerate(wanted[:MOST_SHOWN]):
            card = _Card(each, partial(self._turn_to, f"Agents/capability/{each.slug}"), partial(self._run, each))
            self._cells.addWidget(card, *divmod(place, COLUMNS))
        self._more.say(f"{len(wanted) - MOST_SHOWN} more. Search to find them." if wanted[MOST_SHOWN:] else "")
        if capabilities:
            self._empty_state.say("Nothing matches", "Try fewer words.")
        elif advice := self._advice:
            following = button(advice.link.label, partial(self._turn_to, advice.link.place), "primary")
            self._empty_state.say("No capabilities yet", advice.text, following)
        else:
            self._empty_state.say("No capabilities yet", "Make one from your skills, with “New capability”.")
        self.setCurrentWidget(self._cards if wanted else self._empty_state)

"""Skills, or a feature's things, as a list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStackedWidget

from autoclawd.app.domain.skills import Readiness, Skill
from autoclawd.ui.dashboard.agents.standing import chip_of, found
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.glass.emblem import SIDE, paint_emblem
from autoclawd.ui.glass.labels import CHIP_HEIGHT, chip_width, paint_chip, paint_line
from autoclawd.ui.glass.tokens import CARD_RADIUS, SMALL, Tone, colour
from autoclawd.ui.glass.wording import facts

ROW_HEIGHT = 68
LINE_HEIGHT = 19
SKILL_FILTERS = {"": "All skills", "yours": "Yours", "built-in": "Built in"} | {
    each.value: each.label for each in Readiness
}


@dataclass(frozen=True)
class LibraryEntry:
    """A row, which leads to `place`."""

    place: str
    emoji: str
    name: str
    aside: str
    about: str
    chip: tuple[str, Tone]
    lack: str = ""


def listed_skills(skills: Sequence[Skill], query: str, wanted: str) -> list[LibraryEntry]:
    """`wanted` is one of `SKILL_FILTERS`."""
    return [
        LibraryEntry(
            f"Agents/skill/{each.slug}",
            each.emoji,
            each.name,
            "Built in" if each.is_built_in else "",
            each.description,
            chip_of(each),
            facts(*each.missing),
        )
        for each in sorted(found(skills, query), key=lambda each: each.is_built_in)
        if wanted in ("", each.readiness, "built-in" if each.is_built_in else "yours")
    ]


def _paint(painter: QPainter, area: QRectF, one: LibraryEntry, is_selected: bool) -> None:
    card = area.adjusted(24.5, 0.5, -24.5, -6.5)
    painter.setPen(colour(Tone.ACCENT, 0.6) if is_selected else colour("line"))
    painter.setBrush(colour("card"))
    painter.drawRoundedRect(card, CARD_RADIUS, CARD_RADIUS)
    paint_emblem(painter, QRectF(card.left() + 12, card.center().y() - SIDE / 2, SIDE, SIDE), one.emoji)
    label, tone = one.chip
    chip = QRectF(card.right() - 14 - chip_width(label), card.top() + 10, chip_width(label), CHIP_HEIGHT)
    if label:
        paint_chip(painter, chip, label, tone)
    words = QRectF(card.left() + 24 + SIDE, card.top() + 10, card.width() - SIDE - 38, 20)
    title = words.adjusted(0, 0, -chip.width() - 8, 0)
    taken = paint_line(painter, title, one.name, Tone.PRIMARY, bold=True)
    paint_line(painter, title.adjusted(taken + 8, 0, 0, 0), one.aside, Tone.FAINT, SMALL)
    paint_line(painter, words.translated(0, 21), one.about, Tone.SECONDARY, SMALL)
    paint_line(painter, words.translated(0, 21 + LINE_HEIGHT), one.lack, Tone.WAITING, SMALL)


class _List(QListView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class LibraryList(QStackedWidget):
    """Lists skills or a feature's things in the Agents tab, and opens the one that is clicked."""

    def __init__(self, name: str, turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._turn_to = turn_to
        self._rows: RowsModel[LibraryEntry] = RowsModel(lambda one: facts(one.name, one.about, one.lack, one.chip[0]))
        self._list = _List()
        self._empty_state = EmptyState("Nothing matches", "Try fewer words.")
        self._list.setAccessibleName(name)
        paint_rows(self._list, self._rows, lambda one: ROW_HEIGHT + LINE_HEIGHT * bool(one.lack), _paint)
        self._list.clicked.connect(self._open)
        self.addWidget(self._list)
        self.addWidget(self._empty_state)

    def present(self, wanted: list[LibraryEntry]) -> None:
        if wanted != self._rows.rows:
            self._rows.replace(wanted)
        self.setCurrentWidget(self._list if wanted else self._empty_state)

    def _open(self, index: QModelIndex) -> None:
        self._turn_to(self._rows.rows[index.row()].place)

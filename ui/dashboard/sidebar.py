"""The dashboard's sidebar: the everyday pages first, the others in groups, and how things stand."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from autoclawd.ui.contributions import Page, PageGroup, TurnTo
from autoclawd.ui.dashboard.form import heading
from autoclawd.ui.glass.controls import PaintedButton, StatusDot
from autoclawd.ui.glass.icons import paint_icon, paint_logo
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice, paint_line, set_tip
from autoclawd.ui.glass.layout import Item, column, row, scrolling
from autoclawd.ui.glass.tokens import BUTTON_RADIUS, HEADING, SMALL, Tone, colour, font
from autoclawd.ui.glass.wording import HEARING_TONES
from autoclawd.ui.state import AppState

WIDTH, ENTRY_HEIGHT = 196, 28


class _Logo(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_logo(painter, QRectF(14, 7, 20, 20), colour(Tone.ACCENT))
            paint_line(painter, QRectF(42, 0, 130, 34), "AutoClawd", Tone.PRIMARY, HEADING, bold=True)


class _PageButton(PaintedButton):
    def __init__(self, page: Page, turn_to: TurnTo) -> None:
        super().__init__(page.name)
        self._page = page
        self.setText(page.name)
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setFixedHeight(ENTRY_HEIGHT)
        self.clicked.connect(lambda: turn_to(page.name))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        is_open = self.isChecked()
        painter.setBrush(colour("card", self.emphasis))
        painter.drawRoundedRect(area, BUTTON_RADIUS, BUTTON_RADIUS)
        tone = Tone.ACCENT if is_open else Tone.SECONDARY
        paint_icon(painter, QRectF(10, 0, 24, ENTRY_HEIGHT), self._page.icon, colour(tone))
        paint_line(painter, area.adjusted(42, 0, 0, 0), self.text(), Tone.PRIMARY if is_open else Tone.SECONDARY)
        if count := self._page.count():
            width = 14 + 7 * len(str(count))
            badge = QRectF(area.right() - width - 10, (ENTRY_HEIGHT - 18) / 2, width, 18)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(Tone.ACCENT))
            painter.drawRoundedRect(badge, 9, 9)
            painter.setPen(colour("on_accent"))
            painter.setFont(font(SMALL - 1, bold=True))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(count))


class Sidebar(QFrame):
    """Leads to each page, and shows the microphone's state, the day's spending and any import under way."""

    def __init__(self, state: AppState, pages: Sequence[Page], turn_to: TurnTo, progress: QWidget, banner: str) -> None:
        super().__init__()
        self._state = state
        self.setProperty("look", "sidebar")
        self.setFixedWidth(WIDTH)
        self._buttons = {page.name: _PageButton(page, turn_to) for page in pages}
        entries: list[Item] = []
        for group in PageGroup:
            if group is PageGroup.APP:
                entries += [8, None]
            elif group is not PageGroup.EVERYDAY:
                entries.append(row(heading(group), margins=(14, 10, 0, 2)))
            entries += [self._buttons[page.name] for page in pages if page.group is group]
        listing = scrolling(column(*entries, spacing=2))
        logo = _Logo()
        logo.setFixedHeight(34)
        notice = Notice(Tone.WAITING)
        self._dot = StatusDot()
        self._hearing = ElidedLabel()
        self._money = Label(tone=Tone.FAINT, size=SMALL)
        foot = column(row(self._dot, self._hearing, None, spacing=4), self._money, spacing=4, margins=(8, 8, 0, 0))
        self.setLayout(
            column(logo, 6, listing, progress, notice, foot, spacing=2, margins=(12, 18, 12, 16), grow=listing)
        )
        notice.say(banner and f"{banner}: the voice and Claude's answers are scripted, and the project is a sample.")
        for signal in (state.hearing_changed, state.tasks.changed, state.status_changed):
            signal.connect(self.refresh)
        self.refresh()

    @property
    def selected(self) -> str | None:
        return next((name for name, button in self._buttons.items() if button.isChecked()), None)

    def select(self, name: str) -> None:
        self._buttons[name].setChecked(True)

    def refresh(self) -> None:
        hearing, money = self._state.hearing, self._state.spending
        self._dot.change(HEARING_TONES[hearing.state], is_filled=hearing.state.is_open)
        self._hearing.say(hearing.summary)
        set_tip(self._hearing, hearing.detail)
        self._money.setText(f"${money.spent_usd:.2f} of ${money.cap_usd:.2f} today" if money else "")
        for button in self._buttons.values():
            button.update()

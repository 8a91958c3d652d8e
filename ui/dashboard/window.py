"""The dashboard: a sidebar, and one page at a time."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QByteArray, QRectF, QSettings, QSize, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import Page, TurnTo
from autoclawd.ui.dashboard.agents.page import AgentsPage
from autoclawd.ui.dashboard.attachments import accept_as_copy, local_files
from autoclawd.ui.dashboard.forgetting import ForgetDialog
from autoclawd.ui.dashboard.importing import ImportProgress
from autoclawd.ui.dashboard.inbox import Inbox
from autoclawd.ui.dashboard.logs import LogsPage
from autoclawd.ui.dashboard.projects import ProjectsPage
from autoclawd.ui.dashboard.search import SearchPage
from autoclawd.ui.dashboard.settings import SettingsPage
from autoclawd.ui.dashboard.spending import SpendingPage
from autoclawd.ui.dashboard.timeline import TimelinePage
from autoclawd.ui.feature import FeatureWindows
from autoclawd.ui.glass.controls import PaintedButton, StatusDot
from autoclawd.ui.glass.icons import paint_icon, paint_logo
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice, paint_line, set_tip
from autoclawd.ui.glass.layout import column, frame, row
from autoclawd.ui.glass.tokens import BUTTON_RADIUS, HEADING, SMALL, Tone, colour, font
from autoclawd.ui.glass.wording import HEARING_TONES
from autoclawd.ui.state import AppState, TaskGroup

SIDEBAR_WIDTH = 196


@runtime_checkable
class _Revealing(Protocol):
    def reveal(self, part: str, /) -> None: ...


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
        self.setFixedHeight(32)
        self.clicked.connect(lambda: turn_to(page.name))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        is_open = self.isChecked()
        painter.setBrush(colour("card", 1 if is_open else 0.5 if self.underMouse() else 0))
        painter.drawRoundedRect(area, BUTTON_RADIUS, BUTTON_RADIUS)
        tone = Tone.ACCENT if is_open else Tone.SECONDARY
        paint_icon(painter, QRectF(10, 0, 24, 32), self._page.icon, colour(tone))
        paint_line(painter, area.adjusted(42, 0, 0, 0), self.text(), Tone.PRIMARY if is_open else Tone.SECONDARY)
        if count := self._page.count():
            width = 14 + 7 * len(str(count))
            badge = QRectF(area.right() - width - 10, 7, width, 18)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(Tone.ACCENT))
            painter.drawRoundedRect(badge, 9, 9)
            painter.setPen(colour("on_accent"))
            painter.setFont(font(SMALL - 1, bold=True))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(count))


class Dashboard(QWidget):
    def __init__(
        self, state: AppState, bridge: Bridge, memory: QSettings, features: Sequence[FeatureWindows], banner: str
    ) -> None:
        super().__init__()
        self._state, self._memory = state, memory
        self.setWindowTitle(f"AutoClawd ({banner})" if banner else "AutoClawd")
        self.setMinimumSize(900, 600)
        geometry = memory.value("dashboard/geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(QSize(1160, 760).boundedTo(self.screen().availableSize()))

        self.inbox = Inbox(state, bridge, self.turn_to)
        self._bridge, self._importing = bridge, ImportProgress(bridge, self.turn_to)
        self.setAcceptDrops(True)
        self._pages = {page.name: page for page in self._all_pages(features)}
        self._built: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._buttons = {name: _PageButton(page, self.turn_to) for name, page in self._pages.items()}
        self._dot, self._hearing, self._money = StatusDot(), ElidedLabel(), Label(tone=Tone.FAINT, size=SMALL)
        logo, notice = _Logo(), Notice(Tone.WAITING)
        logo.setFixedHeight(34)
        foot = column(row(self._dot, self._hearing, None, spacing=4), self._money, spacing=4, margins=(8, 8, 0, 4))
        items = (logo, 12, *self._buttons.values(), None, self._importing, notice, foot)
        sidebar = frame(column(*items, spacing=2, margins=(12, 18, 12, 18)), "sidebar")
        sidebar.setFixedWidth(SIDEBAR_WIDTH)
        self.inbox.widened.connect(sidebar.setHidden)
        self.setLayout(row(sidebar, self._stack, spacing=0, grow=self._stack))
        notice.say(banner and f"{banner}: the voice and Claude's answers are scripted, and the project is a sample.")

        QShortcut(QKeySequence.StandardKey.Close, self, self.close)
        for number, name in enumerate(list(self._pages)[:9], 1):
            QShortcut(QKeySequence(f"Ctrl+{number}"), self, partial(self.turn_to, name))
        QShortcut(QKeySequence("Ctrl+,"), self, partial(self.turn_to, "Settings"))
        for signal in (state.hearing_changed, state.tasks_changed, state.status_changed):
            signal.connect(self._refresh)
        for feature in features:
            feature.changed.connect(self._refresh)
        self._refresh()

    def open_task(self, id: str) -> None:
        self.turn_to(f"Inbox/{id}")

    def turn_to(self, place: str) -> None:
        """A page, or something on it, as in "Settings/Budget" or "Timeline/42"."""
        name, _, section = place.partition("/")
        if name not in self._built:
            self._built[name] = self._pages[name].build(self.turn_to)
            self._stack.addWidget(self._built[name])
        page = self._built[name]
        self._stack.setCurrentWidget(page)
        self._buttons[name].setChecked(True)
        page.setFocus()
        if section and isinstance(page, _Revealing):
            page.reveal(section)

    @property
    def active_page(self) -> str | None:
        """The name of the open page, while the window has the keyboard."""
        open_names = (name for name, button in self._buttons.items() if button.isChecked())
        return next(open_names, None) if self.isActiveWindow() else None

    def offer_to_forget(self, since: datetime) -> None:
        ForgetDialog(self, self._bridge, {"since": since}).open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self._importing.take(accept_as_copy(event))

    def hideEvent(self, event: QHideEvent) -> None:
        self._memory.setValue("dashboard/geometry", self.saveGeometry())

    def _all_pages(self, features: Sequence[FeatureWindows]) -> list[Page]:
        state, bridge = self._state, self._bridge
        return [
            Page(
                name="Inbox", icon="inbox", build=lambda _: self.inbox, count=lambda: state.count(TaskGroup.NEEDS_YOU)
            ),
            Page(name="Timeline", icon="clock-outline", build=partial(TimelinePage, state, bridge, self._importing)),
            Page(name="World", icon="graph-outline", build=self._world),
            Page(
                name="Search", icon="magnify", build=lambda turn_to: SearchPage(state, bridge, turn_to, self.open_task)
            ),
            Page(
                name="Agents", icon="flash-outline", build=lambda turn_to: AgentsPage(state, bridge, turn_to, features)
            ),
            *(page for feature in features for page in feature.pages()),
            Page(name="Projects", icon="folder-outline", build=lambda _: ProjectsPage(state, bridge)),
            Page(name="Spending", icon="wallet-outline", build=lambda _: SpendingPage(state, bridge)),
            Page(name="Logs", icon="view-column", build=lambda _: LogsPage(state, bridge, self.open_task)),
            Page(name="Settings", icon="tune", build=lambda _: SettingsPage(state, bridge, features)),
        ]

    def _world(self, turn_to: TurnTo) -> QWidget:
        # It brings numpy with it.
        from autoclawd.ui.dashboard.world import WorldPage

        return WorldPage(self._state, self._bridge, turn_to)

    def _refresh(self) -> None:
        hearing, money = self._state.hearing, self._state.spending
        self._dot.change(HEARING_TONES[hearing.state], is_filled=hearing.state.is_open)
        self._hearing.say(hearing.summary)
        set_tip(self._hearing, hearing.detail)
        self._money.setText(f"${money.spent_usd:.2f} of ${money.cap_usd:.2f} today" if money else "")
        for button in self._buttons.values():
            button.update()

"""Settings: a short list of topics down the side, and beside it the rows of one topic or of a search."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, QTimer
from PySide6.QtGui import QKeySequence, QPainter, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QButtonGroup, QWidget

from autoclawd.app.actions.setup import setup_open
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.dashboard.form import section
from autoclawd.ui.dashboard.settings.contents import SettingsRow, found, settings_rows, topics_of
from autoclawd.ui.feature import FeatureWindows
from autoclawd.ui.glass.controls import PaintedButton, TextField, button
from autoclawd.ui.glass.labels import ElidedLabel, Notice, paint_line
from autoclawd.ui.glass.layout import column, frame, refill, row, scrolling
from autoclawd.ui.glass.tokens import BUTTON_RADIUS, TITLE, Tone, colour
from autoclawd.ui.state import AppState

TOPICS_WIDTH, SEARCH_WIDTH = 156, 250
TYPING_MS = 150


class _TopicButton(PaintedButton):
    def __init__(self, topic: str) -> None:
        super().__init__(topic)
        self.setCheckable(True)
        self.setFixedHeight(30)
        self.is_muted = False

    def paint(self, painter: QPainter, area: QRectF) -> None:
        is_open = self.isChecked() and not self.is_muted
        painter.setBrush(colour(Tone.PRIMARY, 0 if self.is_muted else 0.08 * self.emphasis))
        painter.drawRoundedRect(area, BUTTON_RADIUS, BUTTON_RADIUS)
        tone = Tone.PRIMARY if is_open else Tone.SECONDARY
        paint_line(painter, area.adjusted(10, 0, 0, 0), self.accessibleName(), tone)


class _RowsView(QWidget):
    """Shows rows under their headings. A row is built once, and one heading at a time, so that no window stalls."""

    def __init__(self, above: QWidget) -> None:
        super().__init__()
        self._built: dict[SettingsRow, QWidget] = {}
        self._unused = QWidget(self, visible=False)
        self._waiting: dict[str, list[SettingsRow]] = {}
        self._sections = column()
        self._area = scrolling(column(above, self._sections, None, margins=(0, 0, 24, 24)))
        self.setLayout(column(self._area))
        self._filling = QTimer(self, singleShot=True, interval=0)
        self._filling.timeout.connect(self._add_section)

    def present(self, rows: Sequence[SettingsRow], wanted_heading: str = "") -> None:
        """The rows under `wanted_heading` come first."""
        for widget in self._built.values():
            widget.setParent(self._unused)
        refill(self._sections, [])
        self._waiting = {}
        for each in sorted(rows, key=lambda each: each.heading != wanted_heading):
            self._waiting.setdefault(each.heading, []).append(each)
        self._area.verticalScrollBar().setValue(0)
        self._add_section()

    def _add_section(self) -> None:
        if not self._waiting:
            return
        heading = next(iter(self._waiting))
        rows = self._waiting.pop(heading)
        self._built |= {each: each.build() for each in rows if each not in self._built}
        widgets = [self._built[each] for each in rows]
        added = section(heading, widgets)
        self._sections.addWidget(added)
        for widget in (*widgets, added):
            widget.show()
        # At once, or for one frame every row would be squeezed into the old height.
        QApplication.sendEvent(self._area, QEvent(QEvent.Type.LayoutRequest))
        self._filling.start()


class SettingsPage(QWidget):
    """Lets the user find any setting, key or grant, by its topic or by searching, and change it."""

    def __init__(self, state: AppState, bridge: Bridge, features: Sequence[FeatureWindows]) -> None:
        super().__init__()
        self._state = state
        self._rows = settings_rows(
            state, bridge, [each for feature in features for each in feature.settings_sections()]
        )
        self._problems = Notice(Tone.WAITING)
        self._view = _RowsView(self._problems)
        self._nothing = EmptyState("No setting matches", "Try fewer words, or another word for it.")
        self._search = TextField("Search settings…", "magnify")
        self._search.setFixedWidth(SEARCH_WIDTH)
        self._buttons = {topic: _TopicButton(topic) for topic in topics_of(self._rows)}
        self._topic = next(iter(self._buttons))
        group = QButtonGroup(self)
        for each in self._buttons.values():
            group.addButton(each)
        # The arrow keys check a button without clicking it, and during a search the checked one may be clicked again.
        group.buttonToggled.connect(
            lambda each, is_checked: self._choose(each.accessibleName()) if is_checked else None
        )
        group.buttonClicked.connect(lambda each: self._choose(each.accessibleName()))
        setup = button("Open set-up", lambda: bridge.call(setup_open), "link")
        side = frame(column(*self._buttons.values(), 8, row(4, setup, None), None, spacing=2, margins=(14, 0, 0, 0)))
        side.setFixedWidth(TOPICS_WIDTH)
        top = row(ElidedLabel("Settings", size=TITLE, bold=True), None, self._search, margins=(24, 20, 24, 6))
        shown = column(self._view, self._nothing)
        body = row(side, shown, spacing=14, grow=shown)
        self.setLayout(column(top, body, grow=body))
        self.setFocusProxy(self._search)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(self._show)
        self._search.textChanged.connect(lambda: self._typing.start())
        QShortcut(QKeySequence.StandardKey.Find, self, self._search.setFocus)
        state.status_changed.connect(self._show_problems)
        state.hearing_changed.connect(self._show_problems)
        self.reveal(self._topic)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_problems()

    def reveal(self, name: str) -> None:
        """A topic, or a heading such as "Budget", which then stands at the top of its topic."""
        is_topic = name in self._buttons
        self._topic = name if is_topic else next(each.topic for each in self._rows if each.heading == name)
        self._search.clear()
        self._typing.stop()
        self._buttons[self._topic].setChecked(True)
        self._show("" if is_topic else name)

    def _choose(self, topic: str) -> None:
        if topic != self._topic or self._search.text():
            self.reveal(topic)

    def _show(self, heading: str = "") -> None:
        query = self._search.text().strip()
        rows = found(self._rows, query) if query else [each for each in self._rows if each.topic == self._topic]
        for each in self._buttons.values():
            each.is_muted = bool(query)
            each.update()
        self._view.present(rows, heading)
        self._view.setVisible(bool(rows))
        self._nothing.setVisible(not rows)

    def _show_problems(self) -> None:
        state = self._state
        problems = (state.hearing.detail, *state.problems.values(), state.hotkey_problem)
        self._problems.say("\n".join(filter(None, problems)))

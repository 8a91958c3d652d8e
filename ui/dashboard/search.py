"""Search: hits as you type, and an answer on Enter."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from autoclawd.app import events
from autoclawd.app.actions.answers import answers_list
from autoclawd.app.actions.search import search
from autoclawd.app.domain.answers import Answer
from autoclawd.app.domain.search import Hit
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.answer_pane import AnswerPane
from autoclawd.ui.dashboard.search_filters import SearchFilters
from autoclawd.ui.dashboard.search_list import Row, SearchList
from autoclawd.ui.glass.controls import TextField
from autoclawd.ui.glass.icons import icon
from autoclawd.ui.glass.labels import ElidedLabel, Notice
from autoclawd.ui.glass.layout import column, frame, row, rule
from autoclawd.ui.glass.sources import opener
from autoclawd.ui.glass.tokens import TITLE, Tone, colour
from autoclawd.ui.state import AppState

TYPING_MS = 120
HITS = 50
QUESTIONS = 200


class SearchPage(QWidget):
    """Searches everything remembered as the user types, and answers a question on Enter."""

    def __init__(
        self, state: AppState, bridge: Bridge, turn_to: Callable[[str], object], open_task: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._bridge, self._open_hit = bridge, opener(turn_to, open_task)
        # Counts the loads, so that a slow one cannot overwrite a later one.
        self._loads = 0
        self._box = TextField("Search, or ask a question", "magnify")
        self._filters = SearchFilters(state)
        clear = self._box.addAction(icon("close", colour(Tone.FAINT)), TextField.ActionPosition.TrailingPosition)
        clear.setText("Clear")
        clear.setVisible(False)
        clear.triggered.connect(self._box.clear)
        self._box.textChanged.connect(lambda text: clear.setVisible(bool(text)))
        self._error, self._list = Notice(), SearchList()
        self._pane = AnswerPane(bridge, self._open_hit, turn_to)
        title = ElidedLabel("Search", size=TITLE, bold=True)
        top = column(title, 4, self._box, self._filters, self._error, margins=(0, 0, 12, 8))
        self._left = frame(column(top, self._list, spacing=0, margins=(24, 22, 4, 0)))
        self.setLayout(row(self._left, rule(upright=True), self._pane, spacing=0, grow=self._pane))
        self.setFocusProxy(self._box)

        self._due = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._due.timeout.connect(self._load)
        self._box.textChanged.connect(lambda: self._due.start())
        self._filters.changed.connect(self._due.start)
        self._box.returnPressed.connect(self._ask)
        self._list.chosen.connect(self._open)
        bridge.happened.connect(self._notice)
        QShortcut(QKeySequence("Ctrl+F"), self, lambda: self._box.setFocus(Qt.FocusReason.ShortcutFocusReason))
        for key, respond in (("Down", self._list.enter), ("Escape", self._box.clear)):
            QShortcut(QKeySequence(key), self._box, respond, context=Qt.ShortcutContext.WidgetShortcut)

    def reveal(self, id: str) -> None:
        """An earlier answer."""

        def show(answers: list[Answer]) -> None:
            self._pane.present(next((answer for answer in answers if answer.id == id), None))
            self._box.clear()
            self._load()

        self._bridge.call(answers_list, limit=QUESTIONS).then(show)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._left.setFixedWidth(min(384, int(0.43 * self.width())))

    def _load(self) -> None:
        self._loads += 1
        number = self._loads
        query = self._box.text().strip()
        wanted = self._filters.wanted

        def show(heading: str, rows: list[Hit] | list[Answer], error: str = "") -> None:
            if number == self._loads:
                self._error.say(error)
                self._list.present(heading, rows, self._pane.answer.id if self._pane.answer else None)

        def fail(error: str) -> None:
            show("", list[Hit](), error)

        if query or any(wanted.values()):
            finding = self._bridge.call(search, query=query, limit=HITS, **wanted)
            finding.then(lambda hits: show("Best matches" if hits else "Nothing found", hits)).catch(fail)
        else:
            listing = self._bridge.call(answers_list, limit=QUESTIONS)
            listing.then(lambda answers: show("Earlier questions" if answers else "", answers)).catch(fail)

    def _ask(self) -> None:
        if self._box.text().strip():
            self._pane.ask(self._box.text(), self._filters.wanted)

    def _open(self, chosen: Row) -> None:
        if isinstance(chosen, Hit):
            self._open_hit(chosen)
        elif isinstance(chosen, Answer):
            self._pane.present(chosen)

    def _notice(self, event: events.Event) -> None:
        if isinstance(event, events.Forgotten):
            self._loads += 1
            self._list.present("", [])
        match event:
            case events.Forgotten() | events.AnswerDropped() | events.AnswerWritten(is_whole=True) if self.isVisible():
                self._due.start()

"""Logs: the newest utterances, with a column for each stage of the pipeline."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from autoclawd.app.actions.digest import tasks_make
from autoclawd.app.actions.hearing import hearing_gaps, play
from autoclawd.app.actions.talk import HeardTalk, logs
from autoclawd.app.domain.hearing import Gap
from autoclawd.app.domain.observations import Observation, PipelineStage
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.dashboard.views import ROOT, Index
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import ElidedLabel, Notice, as_tip
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.tokens import TITLE, Tone, colour
from autoclawd.ui.state import AppState

SHOWN = 500
COLUMNS = ("Time", "Heard", "Cleaned", "Analysed", "Task", "Run")
_WIDTHS = {0: 68, 3: 104, 5: 128}

Cell = tuple[str, Tone]


def _cells(heard: Observation | Gap, tasks: list[Task]) -> list[Cell]:
    when, blank = (wording.clock(heard.at, now()), Tone.FAINT), ("", Tone.FAINT)
    if isinstance(heard, Gap):
        return [
            when,
            (f"{wording.duration(heard.seconds)} not heard", Tone.WAITING),
            (heard.cause, Tone.FAINT),
            *[blank] * 3,
        ]
    verdict = f"by {heard.analysed_by}" if heard.analysed_by else "skipped"
    return [
        when,
        (heard.raw, Tone.SECONDARY),
        ("waiting", Tone.WAITING) if heard.stage is PipelineStage.STORED else (heard.text, Tone.PRIMARY),
        (verdict, Tone.FAINT) if heard.stage is PipelineStage.ANALYSED else ("waiting", Tone.WAITING),
        ("; ".join(task.title for task in tasks), Tone.PRIMARY),
        wording.standing(tasks[0]) if tasks else blank,
    ]


class LogModel(QAbstractTableModel):
    """Gives utterances and gaps to a table, newest first, with a column for each stage of the pipeline."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Observation | Gap] = []
        self._cells: list[list[Cell]] = []

    def replace(self, heard: HeardTalk, gaps: list[Gap]) -> None:
        self.beginResetModel()
        self.entries = [*reversed(heard.utterances), *gaps]
        self.entries.sort(key=lambda entry: entry.at, reverse=True)
        tasks: dict[str | None, list[Task]] = {}
        for task in heard.tasks:
            for id in task.evidence:
                tasks.setdefault(id, []).append(task)
        self._cells = [_cells(entry, tasks.get(getattr(entry, "id", None), [])) for entry in self.entries]
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._cells)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_heading = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return COLUMNS[section].upper() if is_heading else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        text, tone = self._cells[index.row()][index.column()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return text[:300]
            case Qt.ItemDataRole.ToolTipRole:
                return as_tip(text)
            case Qt.ItemDataRole.ForegroundRole:
                return colour(tone)
        return None


class LogsPage(QWidget):
    """Shows how far each recent utterance has come through the pipeline."""

    def __init__(self, state: AppState, bridge: Bridge, open_task: Callable[[str], object]) -> None:
        super().__init__()
        self._bridge, self._open_task = bridge, open_task
        self._table = LogModel()
        self._view = QTableView(showGrid=False)
        self._view.setAccessibleName("Pipeline")
        self._view.setProperty("look", "ruled")
        self._view.setModel(self._table)
        self._view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self._view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self._view.setTabKeyNavigation(False)
        self._view.verticalHeader().hide()
        self._view.verticalHeader().setDefaultSectionSize(48)
        header = self._view.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for place, width in _WIDTHS.items():
            header.setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(place, width)
        self._view.selectionModel().currentRowChanged.connect(self._offer_actions)

        self._play = button("Play", self._play_selected, compact=True)
        self._error = Notice()
        self._make = button("Make this a task", self._make_selected, "primary", compact=True)
        self._empty = EmptyState("Nothing has been heard yet", "What becomes of each sentence shows here.")
        top = row(ElidedLabel("Logs", size=TITLE, bold=True), None, self._play, self._make)
        body = column(self._empty, self._view)
        self.setLayout(column(top, self._error, body, spacing=12, margins=(24, 22, 24, 16), grow=body))
        self._empty.hide()
        self._play.hide()
        self._soon = QTimer(self, singleShot=True, interval=300)
        self._soon.timeout.connect(self._load)
        for signal in (state.pipeline_moved, state.tasks.changed):
            signal.connect(lambda: self._soon.start() if self.isVisible() and not self._soon.isActive() else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        call = self._bridge.call
        call(logs, limit=SHOWN).then(lambda heard: call(hearing_gaps).then(lambda gaps: self._show(heard, gaps)))

    def _show(self, heard: HeardTalk, gaps: list[Gap]) -> None:
        selected = self._selected()
        position = self._view.verticalScrollBar().value()
        self._table.replace(heard, gaps)
        if selected in self._table.entries:
            self._view.selectRow(self._table.entries.index(selected))
        self._view.verticalScrollBar().setValue(position)
        self._empty.setVisible(not self._table.entries)
        self._view.setVisible(bool(self._table.entries))
        self._offer_actions()

    def _selected(self) -> Observation | None:
        index = self._view.currentIndex()
        entry = self._table.entries[index.row()] if index.isValid() else None
        return entry if isinstance(entry, Observation) else None

    def _offer_actions(self) -> None:
        selected = self._selected()
        self._play.setVisible(any(isinstance(each, Observation) and each.has_audio for each in self._table.entries))
        self._make.setVisible(bool(self._table.entries))
        self._make.setEnabled(bool(selected and selected.text))
        self._play.setEnabled(bool(selected and selected.has_audio))

    def _play_selected(self) -> None:
        if selected := self._selected():
            self._error.say("")
            self._bridge.call(play, id=selected.id).catch(self._error.say)

    def _make_selected(self) -> None:
        if selected := self._selected():
            self._error.say("")
            self._bridge.call(tasks_make, utterance=selected.id).then(lambda task: self._open_task(task.id)).catch(
                self._error.say
            )

"""A batch's rows, each with its result."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from autoclawd.app.features.webapps.values.batches import BatchRow, RowStatus
from autoclawd.ui.glass.labels import as_tip
from autoclawd.ui.glass.tokens import Tone, colour

Index = QModelIndex | QPersistentModelIndex

_NO_PARENT = QModelIndex()
_HEADINGS = ("Row", "Result", "Inputs", "Details")
_RESULTS = {
    RowStatus.PENDING: ("Not begun", Tone.FAINT),
    RowStatus.RUNNING: ("Running", Tone.RUNNING),
    RowStatus.DONE: ("Done", Tone.GOOD),
    RowStatus.SKIPPED: ("Skipped", Tone.SECONDARY),
    RowStatus.FAILED: ("Failed", Tone.FAILED),
    RowStatus.UNCERTAIN: ("Uncertain", Tone.WAITING),
}


def _cells(row: BatchRow) -> tuple[str, ...]:
    inputs = " · ".join(f"{name}: {value}" for name, value in row.inputs.items())
    outputs = " · ".join(f"{name}: {value}" for name, value in row.outputs.items())
    return str(row.number), _RESULTS[row.status][0], inputs, row.reason or outputs


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows: Sequence[BatchRow] = ()

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        is_heading = orientation is Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return _HEADINGS[section] if is_heading else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        row = self.rows[index.row()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return " ".join(_cells(row)[index.column()][:500].split())
            case Qt.ItemDataRole.ToolTipRole:
                return as_tip(_cells(row)[index.column()][:2000])
            case Qt.ItemDataRole.ForegroundRole if index.column() == 1:
                return colour(_RESULTS[row.status][1])
        return None


class BatchTable(QTableView):
    """Lists a batch's rows. What is selected stays so while their results change."""

    def __init__(self) -> None:
        super().__init__()
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setAccessibleName("Rows")
        self.setProperty("look", "ruled")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for place, width in enumerate((60, 100)):
            header.resizeSection(place, width)
            header.setSectionResizeMode(place + 2, QHeaderView.ResizeMode.Stretch)

    @property
    def selected(self) -> list[BatchRow]:
        return [self._rows.rows[index.row()] for index in self.selectionModel().selectedRows()]

    def show_rows(self, rows: Sequence[BatchRow]) -> None:
        model = self._rows
        if rows and [(each.batch_id, each.number) for each in rows] == [
            (each.batch_id, each.number) for each in model.rows
        ]:
            model.rows = rows
            model.dataChanged.emit(model.index(0, 0), model.index(len(rows) - 1, len(_HEADINGS) - 1))
        else:
            model.beginResetModel()
            model.rows = rows
            model.endResetModel()

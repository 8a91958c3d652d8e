"""Spending by day, project and task, and everything that left the machine."""

from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QListView, QWidget

from autoclawd.app.actions.ledger import spending_sent, spending_show
from autoclawd.app.domain.spending import OutboundRequest, SpendingReport
from autoclawd.app.domain.stamps import now
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import Segments
from autoclawd.ui.glass.labels import ElidedLabel, Label, paint_line
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.tokens import SMALL, TITLE, Tone, colour
from autoclawd.ui.state import AppState

DAYS = 30
SENT = "what was sent"


@dataclass(frozen=True)
class _Entry:
    """It has a `note`, or a bar as long as its `share` of the dearest."""

    name: str
    cost_usd: float
    share: float = 0
    note: str = ""


def _bars(costs: Iterable[tuple[str, float]]) -> list[_Entry]:
    costs = list(costs)
    dearest = max((cost for _, cost in costs), default=0)
    return [_Entry(name, cost, cost / dearest) for name, cost in costs]


def _sent(each: OutboundRequest) -> _Entry:
    name = wording.facts(each.destination, wording.clock(each.at, now()), each.task)
    return _Entry(name, each.cost_usd, note=wording.facts(each.what, f"{each.count:,} times" if each.count > 1 else ""))


class SpendingPage(QWidget):
    """Shows what was spent by day, project and task, and what left the machine."""

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__()
        self._bridge, self._chosen = bridge, "days"
        self._entries: dict[str, list[_Entry]] = {name: [] for name in ("days", "projects", "tasks", SENT)}
        self._total = Label(tone=Tone.SECONDARY)
        self._empty = EmptyState()
        views = Segments(self._entries)
        views.select(self._chosen)
        views.chosen.connect(self._choose)
        self._rows: RowsModel[_Entry] = RowsModel(
            lambda entry: wording.facts(entry.name, wording.dollars(entry.cost_usd), entry.note)
        )
        self._view = QListView(uniformItemSizes=True)
        self._view.setAccessibleName("Spending")
        paint_rows(self._view, self._rows, lambda _: 56, self._paint)
        top = row(ElidedLabel("Spending", size=TITLE, bold=True), None, views)
        body = column(self._empty, self._view)
        self.setLayout(column(top, self._total, body, spacing=12, margins=(24, 22, 24, 16), grow=body))
        self._empty.hide()
        state.status_changed.connect(lambda: self._load() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        call = self._bridge.call
        call(spending_show, days=DAYS).then(
            lambda report: call(spending_sent, days=DAYS).then(lambda sent: self._show(report, sent))
        )

    def _show(self, report: SpendingReport, sent: list[OutboundRequest]) -> None:
        today = report.today
        held = f", with {wording.dollars(today.reserved_usd)} reserved" if today.reserved_usd else ""
        self._total.setText(
            f"${report.total_usd:.2f} in {DAYS} days. Today ${today.spent_usd:.2f} of ${today.cap_usd:.2f}{held}."
        )
        self._entries = {
            "days": _bars((wording.day(each.day, now()), each.cost_usd) for each in report.days),
            "projects": _bars((each.name, each.cost_usd) for each in report.projects),
            "tasks": _bars((each.name, each.cost_usd) for each in report.tasks),
            SENT: list(map(_sent, sent)),
        }
        self._choose(self._chosen)

    def _choose(self, name: str) -> None:
        self._chosen, entries = name, self._entries[name]
        if entries != self._rows.rows:
            self._rows.replace(entries)
        if name == SENT:
            self._empty.say("Nothing has been sent", "Whatever of yours leaves this machine is listed here.")
        else:
            self._empty.say("Nothing has been spent", "What runs and cloud models cost is listed here.")
        self._empty.setVisible(not entries)
        self._view.setVisible(bool(entries))

    def _paint(self, painter: QPainter, area: QRectF, entry: _Entry, is_selected: bool) -> None:
        line = QRectF(area.left(), area.top() + 8, area.width() - 12, 20)
        paint_line(painter, line.adjusted(0, 0, -80, 0), entry.name, Tone.PRIMARY)
        painter.drawText(
            line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, wording.dollars(entry.cost_usd)
        )
        if entry.note:
            paint_line(painter, line.translated(0, 20), entry.note, Tone.FAINT, SMALL)
            return
        painter.setPen(Qt.PenStyle.NoPen)
        for share, ink in ((1.0, colour(Tone.PRIMARY, 0.07)), (entry.share, colour(Tone.ACCENT))):
            painter.setBrush(ink)
            painter.drawRoundedRect(QRectF(line.left(), line.bottom() + 6, max(6, share * line.width()), 6), 3, 3)

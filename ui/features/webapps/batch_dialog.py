"""Running a routine or a workflow for each row: choosing the rows, one confirmation, progress, and resuming."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QStackedWidget, QWidget

from autoclawd.app.features.webapps.actions import batches
from autoclawd.app.features.webapps.values.batches import Batch, BatchStatus, RowStatus
from autoclawd.app.features.webapps.values.outputs import MOST_ROWS
from autoclawd.ui.bridge import Bridge, Pending
from autoclawd.ui.features.webapps.batch_form import BatchForm
from autoclawd.ui.features.webapps.batch_table import BatchTable
from autoclawd.ui.features.webapps.batch_watch import STATUSES, BatchWatch
from autoclawd.ui.glass.controls import ConfirmButton, button
from autoclawd.ui.glass.dialogs import save_text
from autoclawd.ui.glass.labels import Chip, ElidedLabel, Label, Notice
from autoclawd.ui.glass.layout import column, frame, refill, row
from autoclawd.ui.glass.tokens import HEADING, SMALL, Tone
from autoclawd.ui.glass.wording import counted

BATCHES_FOLLOWED = 20
_UNCERTAIN = "An uncertain row may have been submitted. Look at the site, then select the row, and repeat or skip it."


class BatchDialog(QDialog):
    """Makes a batch with `make`, and follows it. With an `id`, it shows that batch."""

    def __init__(
        self,
        parent: QWidget,
        bridge: Bridge,
        target: str,
        name: str,
        inputs: Sequence[str],
        make: Callable[..., Pending[Batch]],
        id: str = "",
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("For each row")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(820, 560)
        self._bridge = bridge
        self._make = make
        self._id = id
        self._batch: Batch | None = None
        # A batch that was made here only to be looked at goes when the owner leaves it.
        self._is_draft = self._is_making = False
        self._offered: object = None
        self.form = BatchForm(bridge, inputs, self._prepare)
        self._table = BatchTable()
        self._status = Chip()
        self._summary = ElidedLabel()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedHeight(6)
        self._notes = Label(tone=Tone.SECONDARY, size=SMALL)
        self._error = Notice()
        self._buttons = row()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.form)
        top = row(self._status, self._summary, grow=self._summary)
        self._stack.addWidget(frame(column(top, self._bar, self._notes, self._table, grow=self._table)))
        title = ElidedLabel(f"{name}, for each row", size=HEADING, bold=True)
        parts = (title, self._stack, self._error, row(None, self._buttons))
        self.setLayout(column(*parts, spacing=12, margins=(24, 20, 24, 20), grow=self._stack))
        self._table.selectionModel().selectionChanged.connect(self._offer)
        self.finished.connect(self._drop_draft)
        BatchWatch(self, bridge, target, BATCHES_FOLLOWED).changed.connect(self._follow)
        self._offer()

    def _follow(self, found: list[Batch]) -> None:
        if batch := next((each for each in found if each.id == self._id), None):
            self._show(batch)
        elif self._batch and not self._is_draft:
            self._back()

    def _show(self, batch: Batch) -> None:
        self._id, self._batch = batch.id, batch
        self._is_draft &= batch.status is BatchStatus.READY
        self._status.say(*STATUSES[batch.status])
        self._summary.say(f"{batch.source} · {batch.summary}")
        self._bar.setMaximum(batch.count() or 1)
        self._bar.setValue(batch.count() - batch.count(RowStatus.PENDING, RowStatus.RUNNING))
        advice = [_UNCERTAIN] if batch.count(RowStatus.UNCERTAIN) else []
        self._notes.setText(" ".join(filter(None, (batch.reason, *batch.notes, *advice))))
        self._stack.setCurrentIndex(1)
        self._ask(self._bridge.call(batches.batches_rows, id=batch.id, limit=MOST_ROWS)).then(self._table.show_rows)
        self._offer()

    def _offer(self) -> None:
        """The buttons are left alone while they would be the same, or a click could land between two lives."""
        batch = self._batch
        selected = [each.number for each in self._table.selected if each.status is not RowStatus.DONE]
        left = (
            batch.count(RowStatus.PENDING, RowStatus.FAILED) if batch and batch.status is not BatchStatus.RUNNING else 0
        )
        state = (batch and batch.status, left, selected)
        if state != self._offered:
            self._offered = state
            refill(self._buttons, self._choices(batch, left, selected))
            for each in self.findChildren(QPushButton):
                each.setAutoDefault(False)

    def _choices(self, batch: Batch | None, left: int, selected: list[int]) -> list[QWidget]:
        if not batch:
            return [button("Cancel", self.reject), button("Look at the rows", self._prepare, "primary")]
        closing = button("Close", self.reject)
        if batch.status is BatchStatus.RUNNING:
            return [button("Stop after this row", self._stop), closing]
        choices: list[QWidget] = []
        if selected:
            question = f"Submit {counted(len(selected), 'row')}, perhaps again?"
            choices.append(
                ConfirmButton("Repeat the selected, and run", question, partial(self._start, repeat=selected))
            )
            choices.append(button("Skip the selected, and run", partial(self._start, skip=selected)))
        if batch.status is BatchStatus.READY:
            choices.append(button("Back", self._back))
        else:
            choices += [button("Save the results…", self._export), closing]
        return [*choices, *([button(f"Run {counted(left, 'row')}", self._start, "primary")] if left else [])]

    def _prepare(self) -> None:
        def made(batch: Batch) -> None:
            self._is_making, self._is_draft = False, True
            self._show(batch)

        def refused(problem: str) -> None:
            self._is_making = False
            self._error.say(problem)

        if not self._is_making:
            self._is_making = True
            self._error.say("")
            self._make(**self.form.arguments).unless_deleted(self).then(made).catch(refused)

    def _start(self, repeat: list[int] | None = None, skip: list[int] | None = None) -> None:
        self._error.say("")
        self._is_draft = False
        self._table.clearSelection()
        self._ask(self._bridge.call(batches.batches_start, id=self._id, repeat=repeat, skip=skip)).then(self._show)

    def _stop(self) -> None:
        self._ask(self._bridge.call(batches.batches_stop, id=self._id)).then(self._show)

    def _export(self) -> None:
        exporting = self._ask(self._bridge.call(batches.batches_export, id=self._id))
        exporting.then(lambda text: save_text(self, "results.csv", f"\ufeff{text}", self._error.say))

    def _back(self) -> None:
        self._drop_draft()
        self._id, self._batch = "", None
        self._table.show_rows(())
        self._stack.setCurrentIndex(0)
        self._offer()

    def _drop_draft(self) -> None:
        if self._is_draft:
            self._is_draft = False
            self._bridge.call(batches.batches_remove, id=self._id)

    def _ask(self, pending: Pending[Any]) -> Pending[Any]:
        return pending.unless_deleted(self).catch(self._error.say)

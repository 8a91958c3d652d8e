"""Follows the newest batch of one routine or workflow."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from autoclawd.app.events import Event, Forgotten
from autoclawd.app.features.webapps.actions.batches import batches_list
from autoclawd.app.features.webapps.events import BatchChanged
from autoclawd.app.features.webapps.values.batches import Batch, BatchStatus
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import Chip, ElidedLabel
from autoclawd.ui.glass.layout import row
from autoclawd.ui.glass.tokens import SMALL, Tone

# A row changes several times a second, and each look loads the batch.
LOOK_MILLISECONDS = 400
STATUSES = {
    BatchStatus.READY: ("Not started", Tone.WAITING),
    BatchStatus.RUNNING: ("Running", Tone.RUNNING),
    BatchStatus.STOPPED: ("Stopped", Tone.WAITING),
    BatchStatus.DONE: ("Done", Tone.GOOD),
}


class BatchWatch(QObject):
    """Emits a target's newest batches, at once and after they have changed."""

    changed = Signal(object)

    def __init__(self, parent: QWidget, bridge: Bridge, target: str, limit: int) -> None:
        super().__init__(parent)
        self._look = partial(bridge.call, batches_list, target=target, limit=limit)
        self._timer = QTimer(self, singleShot=True, interval=LOOK_MILLISECONDS)
        self._timer.timeout.connect(self._load)
        bridge.happened.connect(self._notice)
        self._load()

    def _load(self) -> None:
        self._look().unless_deleted(self).then(self.changed.emit)

    def _notice(self, event: Event) -> None:
        if isinstance(event, BatchChanged | Forgotten) and not self._timer.isActive():
            self._timer.start()


def foremost(batches: list[Batch]) -> Batch | None:
    """The one that is running, or else the newest."""
    return next((each for each in batches if each.status is BatchStatus.RUNNING), batches[0] if batches else None)


class BatchLine(QWidget):
    """Says how a target's batch stands, and is hidden while it has none."""

    def __init__(self, bridge: Bridge, target: str, open_it: Callable[[str], object]) -> None:
        super().__init__()
        self._id = ""
        self._status = Chip()
        self._summary = ElidedLabel("", Tone.SECONDARY, SMALL)
        showing = button("Show the rows", lambda: open_it(self._id), "link")
        self.setLayout(row(self._status, self._summary, showing, grow=self._summary))
        self.hide()
        BatchWatch(self, bridge, target, limit=5).changed.connect(self._show)

    def _show(self, batches: list[Batch]) -> None:
        if batch := foremost(batches):
            self._id = batch.id
            self._status.say(*STATUSES[batch.status])
            self._summary.say(f"{batch.source} · {batch.summary}")
        self.setHidden(not batch)

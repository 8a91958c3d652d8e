"""What a replay has read, each output with a way to take it along."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from autoclawd.app.features.webapps.actions.outputs import replays_save
from autoclawd.app.features.webapps.values.outputs import OutputKind, ReplayOutput
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.dialogs import choose_destination
from autoclawd.ui.glass.labels import ElidedLabel
from autoclawd.ui.glass.layout import column, frame, refill, row
from autoclawd.ui.glass.tokens import SMALL, Tone


class OutputList(QWidget):
    """Shows outputs in a line each. A value can be copied, and a table or a download saved."""

    def __init__(self, bridge: Bridge, complain: Callable[[str], object]) -> None:
        super().__init__()
        self._bridge = bridge
        self._complain = complain
        self._outputs: Mapping[str, ReplayOutput] = {}
        self._lines = column(spacing=0)
        self.setLayout(self._lines)
        self.hide()

    def show_outputs(self, outputs: Mapping[str, ReplayOutput]) -> None:
        if outputs != self._outputs:
            self._outputs = outputs
            refill(self._lines, [self._line(name, output) for name, output in outputs.items()])
            self.setHidden(not outputs)

    def _line(self, name: str, output: ReplayOutput) -> QWidget:
        label = ElidedLabel(name, Tone.SECONDARY, SMALL)
        label.setFixedWidth(88)
        gist = ElidedLabel(wording.shorten(" ".join(str(output).split()), 300) or "(empty)")
        if output.kind is OutputKind.VALUE:
            taking = button("Copy", lambda: QGuiApplication.clipboard().setText(output.text), "link")
        else:
            file = output.file or f"{output.name}.csv"
            taking = button("Save…", partial(choose_destination, self, file, partial(self._save, output)), "link")
        taking.setAccessibleName(f"{taking.text()} {name}")
        return frame(row(label, gist, taking, grow=gist))

    def _save(self, output: ReplayOutput, to: Path) -> None:
        self._bridge.call(replays_save, id=output.replay_id, name=output.name, to=to).catch(self._complain)

"""Where a new batch's rows come from, and which column fills each input."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from autoclawd.app.domain.stamps import now
from autoclawd.app.features.webapps.actions.routines import replays_list
from autoclawd.app.features.webapps.values.outputs import OutputKind
from autoclawd.app.features.webapps.values.routines import Replay, ReplayOutcome
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import Choice, Switch, TextField, button
from autoclawd.ui.glass.dialogs import choose_files
from autoclawd.ui.glass.labels import ElidedLabel, Label
from autoclawd.ui.glass.layout import column, row, scrolling
from autoclawd.ui.glass.tokens import SMALL, Tone

REPLAYS_OFFERED = 100
_ADVICE = "Each input is filled from the column of its name. Give another heading, or one value for every row."
_KINDS = {"Spreadsheets": (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")}


def _labelled(text: str, *controls: QWidget | None) -> Any:
    label = ElidedLabel(text, Tone.SECONDARY)
    label.setFixedWidth(120)
    return row(label, *controls)


class BatchForm(QWidget):
    """Asks for a file or an earlier output. `chosen` is called as soon as there is one."""

    def __init__(self, bridge: Bridge, inputs: Sequence[str], chosen: Callable[[], object]) -> None:
        super().__init__()
        self._chosen = chosen
        self._sources: dict[str, dict[str, object]] = {}
        self._names: dict[str, str] = {}
        self._source = Choice("Choose a file, or an earlier output")
        self._sheet = TextField("Only if several fit")
        self._repeats = Switch("Run rows that an earlier batch has run")
        self._columns = {name: TextField(f"Column for {name}") for name in inputs}
        self._values = {name: TextField(f"Or one {name} for every row") for name in inputs}
        choosing = button("Choose a file…", lambda: choose_files(self, "Choose the rows", self.use_file, _KINDS))
        self._sheet.setAccessibleName("Sheet")
        self._source.activated.connect(lambda _: chosen())
        lines = column(
            row(self._source, choosing, grow=self._source),
            Label(_ADVICE, Tone.FAINT, SMALL),
            *(_labelled(name, self._columns[name], self._values[name]) for name in inputs),
            _labelled("Sheet", self._sheet),
            row(self._repeats, ElidedLabel(self._repeats.accessibleName(), Tone.SECONDARY), None),
            None,
        )
        self.setLayout(column(scrolling(lines)))
        bridge.call(replays_list, limit=REPLAYS_OFFERED).unless_deleted(self).then(self._offer_outputs)

    @property
    def arguments(self) -> dict[str, Any]:
        return {
            **self._sources.get(self._source.currentData(), {}),
            "sheet": self._sheet.text().strip() or None,
            "columns": {name: field.text().strip() for name, field in self._columns.items() if field.text().strip()},
            "inputs": {name: field.text() for name, field in self._values.items() if field.text()},
            "repeats": self._repeats.isChecked(),
        }

    def use_file(self, files: list[Path]) -> None:
        self._sources["file"] = {"file": files[0]}
        self._names["file"] = files[0].name
        self._source.offer(self._names, "file")
        self._chosen()

    def _offer_outputs(self, replays: list[Replay]) -> None:
        for replay in replays:
            for name, output in replay.outputs.items():
                if output.kind is not OutputKind.VALUE and replay.status is ReplayOutcome.SUCCEEDED:
                    key = f"{replay.id}/{name}"
                    self._sources[key] = {"replay": replay.id, "output": name}
                    self._names[key] = wording.facts(replay.routine, name, wording.clock(replay.at, now()))
        self._source.offer(self._names, self._source.currentData())

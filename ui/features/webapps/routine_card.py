"""One routine: how its last replay went, its inputs, and what can be done with it."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QFrame, QGridLayout, QStyle, QWidget
from shiboken6 import isValid

from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.webapps.actions.batches import routines_each
from autoclawd.app.features.webapps.actions.routines import (
    replays_picture,
    routines_grant,
    routines_remove,
    routines_replay,
    routines_revoke,
    routines_use_for_sign_in,
)
from autoclawd.app.features.webapps.values.routines import STEP_CHARACTERS, ReplayOutcome, Routine, file_inputs_of
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.features.webapps.batch_dialog import BatchDialog
from autoclawd.ui.features.webapps.batch_watch import BatchLine
from autoclawd.ui.features.webapps.output_list import OutputList
from autoclawd.ui.features.webapps.page_connection import image_of
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import ConfirmButton, IconButton, PaintedButton, TextField, button
from autoclawd.ui.glass.dialogs import choose_files
from autoclawd.ui.glass.labels import Chip, ElidedLabel, Label, set_tip
from autoclawd.ui.glass.layout import column, frame, refill, row
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.tokens import SMALL, Tone

_OUTCOMES = {
    ReplayOutcome.RUNNING: ("Replaying", Tone.RUNNING),
    ReplayOutcome.SUCCEEDED: ("Succeeded", Tone.GOOD),
    ReplayOutcome.FAILED: ("Failed", Tone.FAILED),
    ReplayOutcome.UNCONFIRMED: ("Not confirmed", Tone.WAITING),
    ReplayOutcome.STOPPED: ("Stopped", Tone.WAITING),
}
_WIDTHS = (96, 480)


class _Shot(PaintedButton):
    """A click enlarges it."""

    def __init__(self, image: QImage) -> None:
        super().__init__("The page when the replay ended")
        self._image = image
        self.setCheckable(True)
        set_tip(self, self.accessibleName())
        self.toggled.connect(self._fit)
        self._fit(False)

    def _fit(self, is_large: bool) -> None:
        self.setFixedSize(_WIDTHS[is_large], _WIDTHS[is_large] * 9 // 16)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        size = self.size() * self.devicePixelRatioF()
        painter.drawImage(area, self._image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
        painter.drawRect(area)


def _in_two_columns(fields: Mapping[str, QWidget]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    for place, (name, field) in enumerate(fields.items()):
        label = ElidedLabel(name, Tone.SECONDARY, SMALL)
        label.setFixedWidth(88)
        grid.addLayout(row(label, field), *divmod(place, 2))
    return grid


class RoutineCard(QFrame):
    """Shows how a routine's last replay went, and replays it with the inputs given."""

    def __init__(
        self,
        routine: Routine,
        bridge: Bridge,
        edit: Callable[[Routine], object],
        turn_to: Callable[[str], object],
        complain: Callable[[str], object],
    ) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.routine = routine
        self._bridge = bridge
        self._edit = edit
        self._complain = complain
        self._turn_to = turn_to
        self._outcome = Chip()
        self._facts = ElidedLabel("", Tone.FAINT, SMALL)
        self._reason = Label(size=SMALL)
        self._shot, self._pictured = row(), ""
        self._inputs = {name: self._field(name, value) for name, value in routine.inputs.items()}
        self.replaying = button("Replay", self._replay, compact=True)
        delete = ConfirmButton("Delete", "Delete for good?", self._remove)
        self._more: QWidget = IconButton("dots-horizontal", f"More for {routine.name}", self._drop_menu)
        name = ElidedLabel(routine.name, bold=True)
        self._failure = frame(row(self._shot, self._reason, spacing=12, grow=self._reason))
        heading = row(name, self._outcome, self._facts, None, delete, self._more, self.replaying)
        lines = column(heading, self._failure, spacing=6, margins=(14, 8, 10, 8))
        if self._inputs:
            lines.addLayout(_in_two_columns(self._inputs))
        self._outputs = OutputList(bridge, complain)
        lines.addWidget(self._outputs)
        if self._inputs:
            lines.addWidget(BatchLine(bridge, routine.id, self._open_batch))
        self.setLayout(lines)
        self.renew(routine)

    def renew(self, routine: Routine) -> None:
        """With the same name and steps."""
        self.routine, last = routine, routine.last_replay
        self._outcome.say(*_OUTCOMES[last.status] if last else ("Not replayed yet", Tone.SECONDARY))
        when = wording.ago(last.at, now()) if last else None
        granted = "replays unasked" if routine.is_granted else None
        signs_in = "signs in when needed" if routine.is_sign_in else None
        self._facts.say(wording.facts(wording.counted(len(routine.steps), "step"), when, granted, signs_in))
        self._reason.setText(last.reason if last else "")
        self._failure.setVisible(bool(last and last.reason))
        self._outputs.show_outputs(last.outputs if last else {})
        failed = last.id if last and last.status.is_trouble else ""
        if failed != self._pictured:
            self._pictured = failed
            refill(self._shot, [])
            if failed:
                self._bridge.call(replays_picture, id=failed).then(self._show_picture).catch(lambda _: None)

    def _show_picture(self, picture: Picture) -> None:
        if isValid(self) and self._pictured:
            refill(self._shot, [_Shot(image_of(picture))])

    def _field(self, name: str, value: str) -> TextField:
        field = TextField(name)
        field.setMaxLength(STEP_CHARACTERS)
        field.setText(value)
        field.returnPressed.connect(lambda: self.replaying.click())
        if name in file_inputs_of(self.routine.steps):
            icon = self.style().standardIcon(QStyle.StandardPixmap.SP_DirOpenIcon)
            choosing = field.addAction(icon, TextField.ActionPosition.TrailingPosition)
            choosing.setText(f"Choose {name}")
            choosing.triggered.connect(
                lambda: choose_files(self, choosing.text(), lambda files: field.setText("\n".join(map(str, files))))
            )
        return field

    def _replay(self) -> None:
        self._complain("")
        inputs = {name: field.text() for name, field in self._inputs.items()}
        self._bridge.call(routines_replay, id=self.routine.id, inputs=inputs).catch(self._complain)

    def _open_batch(self, id: str = "") -> None:
        routine = self.routine
        make = partial(self._bridge.call, routines_each, id=routine.id)
        BatchDialog(self, self._bridge, routine.id, routine.name, list(self._inputs), make, id).open()

    def _remove(self) -> None:
        self._bridge.call(routines_remove, id=self.routine.id).catch(self._complain)

    def _drop_menu(self) -> None:
        def fill(menu: Popup) -> None:
            change = routines_revoke if self.routine.is_granted else routines_grant
            menu.entry("Edit", partial(self._edit, self.routine))
            if self._inputs:
                menu.entry("Replay for each row…", self._open_batch)
            menu.entry("Schedule…", partial(self._turn_to, f"Agents/schedules/routine/{self.routine.id}"))
            toggle = partial(self._bridge.call, change, id=self.routine.id)
            menu.entry("Let agents and any voice replay it unasked", toggle, checked=self.routine.is_granted)
            if self.routine.is_sign_in or any(step.secret for step in self.routine.steps):
                marking = partial(self._bridge.call, routines_use_for_sign_in, id=self.routine.id)
                is_sign_in = self.routine.is_sign_in
                menu.entry("Run it when the sign-in has expired", partial(marking, off=is_sign_in), checked=is_sign_in)

        Popup.drop(self, self._more, fill)

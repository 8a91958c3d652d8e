"""A routine's name and steps, before it is saved and after."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from autoclawd.app.features.webapps.values.outputs import DOWNLOAD, OutputTarget
from autoclawd.app.features.webapps.values.routines import STEP_CHARACTERS, RoutineStep, StepAction
from autoclawd.ui.glass.controls import ConfirmButton, IconButton, TextField, button
from autoclawd.ui.glass.labels import Chip, ElidedLabel, Label, Notice, set_tip
from autoclawd.ui.glass.layout import column, frame, refill, row, scrolling
from autoclawd.ui.glass.tokens import HEADING, SMALL, Tone

# More at once would keep the window waiting.
STEPS_AT_ONCE = 100
_ADVICE = "Name a typed value or an upload to make it an input, which each replay can fill in anew."


class RoutineEditor(QWidget):
    """Edits a routine's name and steps, before it is first saved or later."""

    def __init__(
        self,
        name: str | None,
        steps: Sequence[RoutineStep],
        save: Callable[[str, list[RoutineStep]], object],
        leave: Callable[[], object],
    ) -> None:
        """With no `name`, the steps have just been recorded, and leaving discards them."""
        super().__init__()
        self._steps: dict[int, RoutineStep] = dict(enumerate(steps))
        self._shown = STEPS_AT_ONCE
        self._name = TextField("Name of the routine")
        self.error = Notice()
        self._rows = column(spacing=6)
        self._name.setText(name or "")
        self.setFocusProxy(self._name)

        def finish() -> None:
            save(
                self._name.text(),
                [step for step in self._steps.values() if step.text or step.type is not StepAction.EXPECT],
            )

        self._name.returnPressed.connect(finish)
        leaving = button("Cancel", leave) if name else ConfirmButton("Discard", "Discard these steps?", leave)
        check = button("Add a check", self._add_check, "link")
        set_tip(check, "A replay then succeeds only if the page says these words at its end.")
        steps_area = scrolling(column(self._rows, None, margins=(0, 0, 4, 0)))
        self.setLayout(
            column(
                ElidedLabel("Edit the routine" if name else "Save the routine", size=HEADING, bold=True),
                self._name,
                Label(_ADVICE, Tone.FAINT, SMALL),
                steps_area,
                self.error,
                row(check, None, leaving, button("Save", finish, "primary")),
                grow=steps_area,
            )
        )
        self._area = steps_area
        self._refresh()

    def _refresh(self) -> None:
        keys = list(self._steps)
        rows = [self._row(number, key) for number, key in enumerate(keys[: self._shown], 1)]
        more = [button("Show more steps", self._show_more, "link")] if len(keys) > self._shown else []
        refill(self._rows, [*rows, *more] or [Label("No steps are left.", Tone.SECONDARY)])

    def _row(self, number: int, key: int) -> QWidget:
        step = self._steps[key]
        place = ElidedLabel(str(number), Tone.FAINT, SMALL)
        remove = partial(self._remove, key)
        place.setFixedWidth(24)
        is_valued = (
            step.type in (StepAction.TYPE, StepAction.CHOOSE, StepAction.EXPECT, StepAction.GO) and not step.secret
        )
        said = ElidedLabel(_without_value(step) if is_valued else str(step))
        set_tip(said, str(step))
        notes = [Chip("Kept in the keyring")] if step.secret else []
        lines = column(row(said, *notes, None), spacing=6)
        if is_valued:
            lines.addLayout(row(*self._fields(number, key)))
        if step.type is StepAction.UPLOAD:
            lines.addLayout(row(None, self._name_field("input", "Input name", number, key)))
        if step.downloads:
            naming = self._name_field("output", f"Output name ({DOWNLOAD})", number, key)
            lines.addLayout(row(ElidedLabel("Keep the download", Tone.SECONDARY), None, naming))
        for index, target in enumerate(step.reads):
            lines.addLayout(self._read_row(key, index, target))
        removing = IconButton("close", f"Remove step {number}", remove)
        return frame(row(place, lines, removing, grow=lines, margins=(14, 6, 8, 8 if is_valued else 6)), "card")

    def _fields(self, number: int, key: int) -> list[QWidget]:
        step = self._steps[key]
        value = TextField("Text")
        value.setAccessibleName(f"Text of step {number}")
        value.setMaxLength(STEP_CHARACTERS)
        value.setText(step.text)
        value.textEdited.connect(lambda text: self._steps.update({key: replace(self._steps[key], text=text)}))
        if step.type not in (StepAction.TYPE, StepAction.CHOOSE):
            return [value]
        return [value, self._name_field("input", "Input name", number, key)]

    def _name_field(self, field: str, prompt: str, number: int, key: int) -> QWidget:
        def rename(text: str) -> None:
            changes: dict[str, Any] = {field: text.strip()}
            self._steps[key] = replace(self._steps[key], **changes)

        name = TextField(prompt)
        name.setAccessibleName(f"{field.capitalize()} name of step {number}")
        name.setFixedWidth(160)
        name.setText(getattr(self._steps[key], field))
        name.textEdited.connect(rename)
        return name

    def _read_row(self, key: int, place: int, target: OutputTarget) -> QHBoxLayout:
        def put(*targets: OutputTarget) -> None:
            reads = self._steps[key].reads
            self._steps[key] = replace(self._steps[key], reads=(*reads[:place], *targets, *reads[place + 1 :]))

        def remove() -> None:
            put()
            self._refresh()

        said = ElidedLabel(f"Then read {target}", Tone.SECONDARY)
        name = TextField("Output name")
        name.setAccessibleName(f"Name of the output {target.name}")
        name.setFixedWidth(160)
        name.setText(target.name)
        name.textEdited.connect(lambda text: put(replace(target, name=text.strip())))
        return row(said, IconButton("close", f"Remove the output {target.name}", remove), name, grow=said)

    def _remove(self, key: int) -> None:
        """What was read after it is read after the step before, or else after the next."""
        reads = self._steps.pop(key).reads
        heir = max((each for each in self._steps if each < key), default=min(self._steps, default=None))
        if heir is not None:
            self._steps[heir] = replace(self._steps[heir], reads=(*self._steps[heir].reads, *reads))
        self._refresh()

    def _show_more(self) -> None:
        self._shown += STEPS_AT_ONCE
        self._refresh()

    def _add_check(self) -> None:
        last = max(self._steps, default=-1)
        self._steps[last + 1] = RoutineStep(type=StepAction.EXPECT, ts=self._steps[last].ts if self._steps else 0)
        self._shown = max(self._shown, len(self._steps))
        self._refresh()
        field = self.findChildren(TextField)[-1]
        bar = self._area.verticalScrollBar()
        field.setFocus()
        bar.rangeChanged.connect(lambda _, end: bar.setValue(end), Qt.ConnectionType.SingleShotConnection)


def _without_value(step: RoutineStep) -> str:
    inside = f" in {step.target}" if step.target else ""
    words = {StepAction.TYPE: f"Type{inside}", StepAction.CHOOSE: f"Choose{inside}", StepAction.GO: "Go to"}
    return words.get(step.type, "Check that the page says")

"""What a run is given: named inputs, free text, a project and files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from autoclawd.app.domain.skills import SkillSlot
from autoclawd.ui.contributions import Startable
from autoclawd.ui.dashboard.form import FIELD_WIDTH, FormRow, line_edit, section
from autoclawd.ui.glass.controls import Choice, IconButton, button
from autoclawd.ui.glass.dialogs import choose_files
from autoclawd.ui.glass.layout import column
from autoclawd.ui.state import AppState


class RunForm(QWidget):
    """Collects the inputs, context, project and files that a run is given."""

    def __init__(
        self,
        state: AppState,
        slots: Sequence[SkillSlot],
        context: str = "",
        project: str | None = None,
        *,
        has_only_inputs: bool = False,
        takes_files: bool = True,
    ) -> None:
        super().__init__()
        self.slots = tuple(slots)
        self._inputs = {slot.name: line_edit(slot.name) for slot in slots}
        self._context = line_edit("Context")
        self._project = Choice("Project")
        self._files = list[Path]()
        self._project.setFixedWidth(FIELD_WIDTH)
        names = filter(None, (*(each.name for each in state.projects), project))
        self._project.offer({"": "No project"} | {name: name for name in names}, project or "")
        self._context.setText(context)
        self._context.setCursorPosition(0)
        self._clear = IconButton("close", "Take the files off", lambda: self._take([]))
        adding = button("Choose…", lambda: choose_files(self, "Hand files in", self._take), compact=True)
        # In a dialog, Return in any field would press it.
        adding.setAutoDefault(False)
        self._handed = FormRow("Files", self._clear, adding)
        fields = [FormRow(slot.name, self._inputs[slot.name], note=slot.description) for slot in slots]
        for slot, field in zip(slots, fields, strict=True):
            self._inputs[slot.name].setPlaceholderText(slot.default or ("Required" if slot.is_required else ""))
            field.note.say(slot.description)
        self._others = [
            FormRow("Context", self._context, note="Anything else that the run should know."),
            FormRow("Project", self._project, note="In a project it ends in a diff, and otherwise in a result."),
            *([self._handed] if takes_files else []),
        ]
        self.setLayout(column(section("Run it on", fields if has_only_inputs else fields + self._others)))
        self._take([])

    @classmethod
    def of(cls, state: AppState, chosen: Startable, *, takes_files: bool = True) -> "RunForm":
        return cls(
            state,
            chosen.inputs,
            chosen.context,
            chosen.project,
            has_only_inputs=chosen.has_only_inputs,
            takes_files=takes_files,
        )

    @property
    def arguments(self) -> dict[str, Any]:
        return {
            "inputs": {name: edit.text() for name, edit in self._inputs.items()},
            "context": self._context.text(),
            "project": self._project.currentData() or None,
            "files": self._files,
        }

    def changes_to(self, chosen: Startable) -> dict[str, Any]:
        """For a later start. What was left as it is follows later edits to what is started."""
        given = self.arguments
        given["inputs"] = {name: value for name, value in given["inputs"].items() if value.strip()}
        given["context"] = None if given["context"] == chosen.context else given["context"]
        given["project"] = given["project"] or ("" if chosen.project else None)
        return given

    def copy(self, other: "RunForm") -> None:
        for name in self._inputs.keys() & other._inputs.keys():
            self._inputs[name].setText(other._inputs[name].text())
        self._context.setText(other._context.text())
        self._project.setCurrentIndex(self._project.findData(other._project.currentData()))
        self._take(other._files)

    def _take(self, files: list[Path]) -> None:
        self._files = files
        self._clear.setVisible(bool(files))
        self._handed.note.say(", ".join(file.name for file in files) or "The run reads copies of them.")

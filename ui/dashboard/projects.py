"""Projects: their folders, their names, their checks and their autonomy."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from autoclawd.app.actions.projects import (
    NO_CHECK,
    projects_add,
    projects_pin,
    projects_remove,
    projects_set,
    projects_unpin,
)
from autoclawd.app.declaring import Action
from autoclawd.app.domain.projects import APPLY_WARNING, Autonomy, Project
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.glass.controls import IconButton, Segments, TextField, button
from autoclawd.ui.glass.dialogs import choose_folder
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice
from autoclawd.ui.glass.layout import column, frame, refill, row, scrolling
from autoclawd.ui.glass.tokens import HEADING, SMALL, TITLE, Tone, font
from autoclawd.ui.state import AppState

_MEANINGS = {
    Autonomy.SUGGEST: "Every task asks before it runs.",
    Autonomy.DRAFT: "Clear tasks run by themselves, in a copy. Applying the diff is your click.",
    Autonomy.APPLY: f"Diffs whose check did not fail are applied too, with Undo. {APPLY_WARNING}",
}


def _labelled(name: str, field: QWidget) -> QLayout:
    label = ElidedLabel(name, Tone.SECONDARY)
    label.setFixedWidth(54)
    return row(label, field, grow=field)


class ProjectsPage(QWidget):
    """Adds and removes projects, and sets their names, checks and autonomy."""

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__()
        self._state, self._bridge = state, bridge
        self._path = QLineEdit(placeholderText="The path of a folder")
        self._path.setAccessibleName("Project folder")
        self._path.returnPressed.connect(self._add)
        self.setFocusProxy(self._path)
        self._error, self._cards = Notice(), column(spacing=12)
        adding = row(self._path, button("Browse…", self._browse), button("Add project", self._add, "primary"))
        self._empty = EmptyState("No projects yet", "Add a folder, and name it when you say what needs doing.")
        title, room = ElidedLabel("Projects", size=TITLE, bold=True), frame(column(self._empty))
        page = column(title, adding, self._error, self._cards, room, spacing=12, grow=room)
        page.setContentsMargins(24, 22, 24, 24)
        self.setLayout(row(scrolling(page)))
        state.projects_changed.connect(self._refresh)
        self._shown: list[Project] | None = None
        self._refresh()

    def _refresh(self) -> None:
        if self._shown == self._state.projects:
            return
        self._shown = self._state.projects
        self._empty.setVisible(not self._state.projects)
        refill(self._cards, [self._card(project) for project in self._state.projects])

    def _card(self, project: Project) -> QWidget:
        name = QLineEdit(project.name)
        name.setAccessibleName("Project name")
        name.setProperty("look", "bare")
        name.setFont(font(HEADING, bold=True))
        name.editingFinished.connect(lambda: self._change(project, name=name.text()) if name.isModified() else None)
        autonomy = Segments(Autonomy)
        autonomy.select(project.autonomy)
        consent = button("Apply without asking", partial(self._change, project, autonomy=Autonomy.APPLY), compact=True)
        question = Notice(Tone.WAITING)
        question.say(APPLY_WARNING)
        warning = frame(row(question, consent, grow=question))
        warning.hide()

        def choose(value: str) -> None:
            """The choice of `apply` holds only once its warning has been read."""
            autonomy.select(project.autonomy)
            warning.setVisible(value == Autonomy.APPLY and project.autonomy is not Autonomy.APPLY)
            if value != Autonomy.APPLY:
                self._change(project, autonomy=Autonomy(value))

        autonomy.chosen.connect(choose)
        pin = IconButton("pin-outline", f"Pin {project.name}", partial(self._toggle_pin, project))
        if project.is_pinned:
            pin.change("pin", f"Unpin {project.name}", Tone.ACCENT)
        remove = IconButton("close", "Remove from AutoClawd", partial(self._call, projects_remove, project=project.id))
        tone = Tone.WAITING if project.autonomy is Autonomy.APPLY else Tone.SECONDARY
        lines = column(ElidedLabel(str(project.path), Tone.FAINT, SMALL), Label(_MEANINGS[project.autonomy], tone))
        lines.setContentsMargins(7, 0, 4, 0)
        aliases = TextField("Other names that you say for it, separated by commas")
        aliases.setAccessibleName("Aliases")
        aliases.setText(", ".join(project.aliases))
        aliases.editingFinished.connect(
            lambda: self._change(project, aliases=aliases.text()) if aliases.isModified() else None
        )
        lines.addLayout(_labelled("Aliases", aliases))
        lines.addWidget(self._check_field(project))
        lines.addWidget(warning)
        return frame(
            column(row(name, pin, autonomy, remove, grow=name), lines, spacing=2, margins=(10, 12, 12, 14)), "card"
        )

    def _check_field(self, project: Project) -> QWidget:
        field = TextField("The command that tests it, such as make test")
        field.setAccessibleName("Check")
        field.setText(project.check or (NO_CHECK if project.chosen_check == "" else ""))
        field.setCursorPosition(0)

        def store() -> None:
            if not field.isModified():
                return
            text = field.text()
            field.setText(text if text.strip() or project.chosen_check is not None else project.check or "")
            self._change(project, check=text)

        field.editingFinished.connect(store)
        if project.chosen_check is not None:
            source = "Your choice. Empty it to have one found from the project's files."
        elif project.check:
            source = f"Found from its files, and run on each diff. Type another, or “{NO_CHECK}”."
        else:
            source = "None was found in its files, so its diffs are not tested."
        return frame(column(_labelled("Check", field), Label(source, Tone.FAINT, SMALL), spacing=4))

    def _toggle_pin(self, project: Project) -> None:
        if project.is_pinned:
            self._call(projects_unpin)
        else:
            self._call(projects_pin, project=project.id)

    def _change(self, project: Project, **changes: object) -> None:
        self._call(projects_set, project=project.id, **changes)

    def _call(self, action: Action[..., Any], **arguments: object) -> None:
        self._error.say("")
        self._bridge.call(action, **arguments).catch(self._error.say)

    def _add(self) -> None:
        if not self._path.text().strip():
            return self._browse()
        self._error.say("")
        adding = self._bridge.call(projects_add, path=Path(self._path.text().strip()))
        adding.then(lambda _: self._path.clear()).catch(self._error.say)

    def _browse(self) -> None:
        def chosen(path: Path) -> None:
            self._path.setText(str(path))
            self._add()

        choose_folder(self, "Choose a project's folder", chosen)

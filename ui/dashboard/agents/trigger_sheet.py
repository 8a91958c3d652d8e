"""Making a trigger, and showing a webhook's token."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.triggers import triggers_folder, triggers_webhook
from autoclawd.app.domain.triggers import Trigger
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import Startable
from autoclawd.ui.dashboard.agents.editors import WIDE, Sheet
from autoclawd.ui.dashboard.agents.run_form import RunForm
from autoclawd.ui.dashboard.agents.sections import noted
from autoclawd.ui.dashboard.form import FormRow, line_edit, section
from autoclawd.ui.glass.controls import Choice, Switch, button
from autoclawd.ui.glass.dialogs import choose_folder
from autoclawd.ui.glass.layout import column, frame, refill, scrolling
from autoclawd.ui.state import AppState

_CAUSES = {"folder": "A file arrives in a folder", "webhook": "A webhook is called"}


class TokenSheet(Sheet):
    """Shows how to call a webhook, with its token, which is never shown again."""

    def __init__(self, parent: QWidget, trigger: Trigger) -> None:
        def copy() -> None:
            QGuiApplication.clipboard().setText(command)
            self.accept()

        command = f"curl -H 'Authorization: Bearer {trigger.token}' --json '{{}}' {trigger.url}"
        note = "The token opens only this webhook, and is not shown again. A JSON object's fields fill its inputs."
        body = frame(column(section("Call it", [noted(trigger.name, note=note, command=command)]), None))
        super().__init__(parent, "The webhook's token", body, "Copy the command", copy)
        self.cancel.setText("Close")
        self.cancel.setAccessibleName("Close")
        self.resize(self.width(), 300)


class TriggerSheet(Sheet):
    """Asks what to start, on what and with which inputs, and makes the trigger."""

    def __init__(self, parent: QWidget, state: AppState, bridge: Bridge, startables: Mapping[str, Startable]) -> None:
        self._page, self._state, self._bridge, self._startables = parent, state, bridge, startables
        self._form: RunForm | None = None
        self._folder: Path | None = None
        self._choice = Choice("Choose what to start")
        self._cause = Choice("When")
        self._pattern = line_edit("Names")
        self._grant = Switch("Let it start unasked")
        self._forms = column()
        for control in (self._choice, self._cause, self._pattern):
            control.setFixedWidth(WIDE)
        self._choice.offer({each.key: each.label for each in startables.values()}, None)
        self._cause.offer(_CAUSES, "folder")
        self._pattern.setPlaceholderText("Any, or as in *.pdf")
        self._grant.setChecked(True)
        choosing = button("Choose…", lambda: choose_folder(self, "Choose a folder to watch", self._take), compact=True)
        self._where = FormRow("Folder", choosing, note="The files that are there now start nothing.")
        self._files = section("Files", [self._where, FormRow("Names", self._pattern)])
        granting = FormRow("Let it start unasked", self._grant, note="Until it is edited. What arrives is only data.")
        fields = [FormRow("Start", self._choice), granting, FormRow("When", self._cause)]
        body = scrolling(column(section("Trigger", fields), self._files, self._forms, None, margins=(0, 0, 8, 0)))
        super().__init__(parent, "New trigger", body, "Add it", self._save)
        self._choice.activated.connect(self._ask_for_inputs)
        self._cause.activated.connect(self._update)
        self._update()

    @property
    def _is_for_a_folder(self) -> bool:
        return bool(self._cause.currentData() == "folder")

    def _take(self, folder: Path) -> None:
        self._folder = folder
        self._where.note.say(str(folder))
        self._update()

    def _update(self) -> None:
        self._files.setVisible(self._is_for_a_folder)
        self.go.setEnabled(bool(self._form and (self._folder or not self._is_for_a_folder)))

    def _ask_for_inputs(self) -> None:
        chosen = self._startables[self._choice.currentData()]
        self._form = RunForm.of(self._state, chosen, takes_files=False)
        refill(self._forms, [self._form] if chosen.inputs or not chosen.has_only_inputs else [])
        self._update()

    def _save(self) -> None:
        assert self._form
        chosen = self._startables[self._choice.currentData()]
        given = self._form.changes_to(chosen)
        given.update(kind=chosen.kind, target=chosen.id, grant=self._grant.isChecked())
        del given["files"]
        page = self._page
        if self._is_for_a_folder and self._folder:
            pattern = self._pattern.text().strip() or "*"
            self.close_after(self._bridge.call(triggers_folder, folder=self._folder, pattern=pattern, **given))
        else:
            self.close_after(self._bridge.call(triggers_webhook, **given), lambda made: TokenSheet(page, made).open())

"""Shows what a folder of skills holds, before any of it is imported."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.skills import skills_import
from autoclawd.app.domain.skills import FoundSkill
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.agents.editors import Sheet
from autoclawd.ui.dashboard.form import FormRow, section
from autoclawd.ui.glass.controls import Switch
from autoclawd.ui.glass.labels import Label
from autoclawd.ui.glass.layout import column, scrolling
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.glass.wording import counted, shorten

MOST_SHOWN = 300


class ImportSheet(Sheet):
    """Shows what a folder of skills holds and asks for, before the user imports it."""

    def __init__(self, parent: QWidget, bridge: Bridge, folder: Path, found: list[FoundSkill]) -> None:
        self._bridge, self._folder = bridge, folder
        self._switches: dict[str, Switch] = {}
        fields = list(map(self._field, found[:MOST_SHOWN]))
        advice = "They are copied, and nothing is run. What a skill wants needs your approval before its first run."
        more = (
            f" Only the first {MOST_SHOWN} are listed: choose a folder further in." if len(found) > MOST_SHOWN else ""
        )
        parts = (Label(advice + more, Tone.SECONDARY), section(f"{counted(len(found), 'skill')} found", fields))
        body = scrolling(column(*parts, None, margins=(0, 0, 8, 0)))
        super().__init__(parent, "Import skills", body, "Import", self._import)
        self._count()

    def _field(self, one: FoundSkill) -> FormRow:
        if one.problem or not one.skill:
            field = FormRow(one.slug, note="It is passed over.")
            field.error.say(one.problem or "")
            return field
        switch = self._switches[one.slug] = Switch(f"Import {one.slug}")
        switch.setChecked(True)
        switch.clicked.connect(self._count)
        lists = {
            "Needs": ", ".join((*one.skill.programs, *one.skill.any_programs)),
            "Wants to": "; ".join(each.phrase for each in one.skill.grants),
            "Scripts": shorten(", ".join(one.scripts), 200),
        }
        lines = [f"{label}: {text}" for label, text in lists.items() if text]
        note = "\n".join(filter(None, (shorten(one.skill.description, 200), *lines)))
        return FormRow(f"{one.skill.name} · {counted(len(one.files), 'file')}", switch, note=note)

    @property
    def _chosen(self) -> list[str]:
        return [slug for slug, switch in self._switches.items() if switch.isChecked()]

    def _count(self) -> None:
        self.go.setEnabled(bool(self._chosen))

    def _import(self) -> None:
        def done(found: list[FoundSkill]) -> None:
            imported = {one.slug for one in found if one.is_imported}
            failed = [f"{one.slug}: {one.problem}" for one in found if one.slug not in imported]
            if failed:
                self.error.say("\n".join(failed[:5]))
            else:
                self.accept()

        importing = self._bridge.call(skills_import, folder=self._folder, only=self._chosen, yes=True)
        importing.unless_deleted(self).then(done).catch(self.error.say)

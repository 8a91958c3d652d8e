"""Asks for a folder or a git address, and shows what it holds before any of it is imported."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.skills import skills_import
from autoclawd.app.domain.skills import FoundSkill, is_git_address
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.agents.editors import WIDE, Sheet
from autoclawd.ui.dashboard.form import FormRow, line_edit, section
from autoclawd.ui.glass.controls import Switch, button
from autoclawd.ui.glass.dialogs import choose_folder
from autoclawd.ui.glass.labels import ElidedLabel, Label
from autoclawd.ui.glass.layout import column, frame, row, scrolling
from autoclawd.ui.glass.tokens import SMALL, Tone
from autoclawd.ui.glass.wording import counted, shorten

MOST_SHOWN = 300


class SourceSheet(Sheet):
    """Asks where the skills are, and then shows them."""

    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        self._bridge, self._page = bridge, parent
        self._address = line_edit("Git address")
        self._address.setFixedWidth(WIDE)
        self._address.setPlaceholderText("https://github.com/anthropics/skills")
        choosing = button("Choose…", lambda: choose_folder(self, "Choose a folder of skills", self._look), compact=True)
        self._remote = FormRow("A git address", self._address, note="A repository, or a folder's page in one.")
        body = frame(column(section("From", [self._remote, FormRow("A folder", choosing)]), None))
        super().__init__(parent, "Find skills", body, "Fetch", self._fetch)
        self._address.returnPressed.connect(self.go.click)
        self.resize(self.width(), 300)

    def _fetch(self) -> None:
        if is_git_address(self._address.text()):
            self._look(self._address.text().strip())
        else:
            self.error.say("Give an address that begins with https:// or git@, or choose a folder.")

    def _look(self, source: Path | str) -> None:
        page, bridge = self._page, self._bridge
        looking = bridge.call(skills_import, folder=source)
        self.close_after(looking, lambda found: ImportSheet(page, bridge, source, found).open(), doing="Looking…")


class ImportSheet(Sheet):
    """Shows what a folder of skills holds and asks for, before the user imports it."""

    def __init__(self, parent: QWidget, bridge: Bridge, folder: Path | str, found: list[FoundSkill]) -> None:
        self._bridge, self._folder = bridge, folder
        self._digests = [one.skill.digest for one in found if one.skill]
        self._switches: dict[str, Switch] = {}
        found = sorted(found, key=lambda one: bool(one.problem))
        fields = list(map(self._field, found[:MOST_SHOWN]))
        advice = "They are copied, and nothing is run. What a skill wants needs your approval before its first run."
        more = (
            f" Only the first {MOST_SHOWN} are listed: choose a folder further in." if len(found) > MOST_SHOWN else ""
        )
        self._tally = ElidedLabel(bold=True)
        choosing = (
            button("Choose all", partial(self._choose_all, True), "link"),
            button("Choose none", partial(self._choose_all, False), "link"),
        )
        listing = scrolling(
            column(section(f"{counted(len(found), 'skill')} found", fields), None, margins=(0, 0, 8, 0))
        )
        body = frame(
            column(Label(advice + more, Tone.SECONDARY), row(self._tally, None, *choosing), listing, spacing=4)
        )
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
            "Packages": ", ".join(each.name for each in one.skill.packages),
            "Wants to": "; ".join(each.phrase for each in one.skill.grants),
            "Scripts": shorten(", ".join(one.scripts), 200),
        }
        lines = [Label(one.note, Tone.WAITING, SMALL)] if one.note else []
        for label, text in lists.items():
            tone = Tone.WAITING if label == "Wants to" else Tone.SECONDARY
            lines += [Label(f"{label}: {text}", tone, SMALL)] if text else []
        title = f"{one.skill.name} · {counted(len(one.files), 'file')}"
        needs = frame(column(*lines, spacing=2)) if lines else None
        return FormRow(title, switch, note=shorten(one.skill.description, 200), wide=needs)

    @property
    def _chosen(self) -> list[str]:
        return [slug for slug, switch in self._switches.items() if switch.isChecked()]

    def _choose_all(self, is_chosen: bool) -> None:
        for switch in self._switches.values():
            switch.setChecked(is_chosen)
        self._count()

    def _count(self) -> None:
        self._tally.say(f"{len(self._chosen)} of {len(self._switches)} chosen")
        self.go.setEnabled(bool(self._chosen))

    def _import(self) -> None:
        def done(found: list[FoundSkill]) -> None:
            imported = {one.slug for one in found if one.is_imported}
            failed = [f"{one.slug}: {one.problem}" for one in found if one.slug not in imported]
            if failed:
                self.refuse("\n".join(failed[:5]))
            else:
                self.accept()

        self.go.setEnabled(False)
        importing = self._bridge.call(
            skills_import, folder=self._folder, only=self._chosen, digests=self._digests, yes=True
        )
        importing.unless_deleted(self).then(done).catch(self.refuse)

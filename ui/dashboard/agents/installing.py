"""Shows the packages that a skill needs, before any of them is installed."""

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.skills import skills_install
from autoclawd.app.domain.skill_packages import Installation
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.agents.editors import Sheet
from autoclawd.ui.dashboard.form import FormRow, section
from autoclawd.ui.glass.controls import Switch
from autoclawd.ui.glass.labels import Label
from autoclawd.ui.glass.layout import column, scrolling
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.glass.wording import counted, facts

_ADVICE = (
    "These come from their registries, with the packages that they depend on, and go into a folder for this skill "
    "alone. Their code runs only in a run's sandbox. Switch off any that you do not trust."
)


class InstallSheet(Sheet):
    """Lists a skill's packages with where each was found, and installs those that stay switched on."""

    def __init__(self, parent: QWidget, bridge: Bridge, planned: Installation) -> None:
        self._bridge, self._planned = bridge, planned
        self._switches = [Switch(f"Install {each.name}") for each in planned.packages]
        fields = []
        for package, switch in zip(planned.packages, self._switches, strict=True):
            switch.setChecked(True)
            fields.append(FormRow(package.requirement, switch, note=facts(package.ecosystem.title(), package.source)))
        parts = (Label(_ADVICE, Tone.SECONDARY), section(counted(len(fields), "package"), fields))
        body = scrolling(column(*parts, None, margins=(0, 0, 8, 0)))
        super().__init__(parent, f"Packages for {planned.slug}", body, "Install", self._install)

    def _install(self) -> None:
        planned = self._planned
        pairs = zip(planned.packages, self._switches, strict=True)
        without = [package.name for package, switch in pairs if not switch.isChecked()]
        installing = self._bridge.call(
            skills_install, slug=planned.slug, without=without, digest=planned.digest, yes=True
        )
        self.close_after(installing, doing="Installing…")

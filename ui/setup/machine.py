"""The steps that ask the machine: its permissions, and its sandbox."""

from functools import partial

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.doctor import Diagnosis, doctor
from autoclawd.app.actions.setup import permissions_list, permissions_open
from autoclawd.app.domain.setup import Permission
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.form import FormRow
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import Chip, Label
from autoclawd.ui.glass.layout import column, refill, row
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.setup.step import SetupStep, card
from autoclawd.ui.state import AppState


class PermissionsStep(SetupStep):
    """Says which of the system's permissions are missing, and leads to where they are given."""

    name = "Permissions"

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__(state, bridge)
        self._rows = column()
        self._shown: list[Permission] = []
        self._lay_out(
            "Permissions", "What the system has to allow. Allowing something does not switch it on.", self._rows
        )

    def refresh(self) -> None:
        self._bridge.call(permissions_list).then(self._show).catch(self._problem.say)

    def _show(self, found: list[Permission]) -> None:
        if found != self._shown:
            self._shown = found
            refill(self._rows, [card(*map(self._field, found))])
        self._mark(all(each.is_granted or each.is_optional for each in found))

    def _field(self, permission: Permission) -> QWidget:
        standing = {
            True: ("Allowed", Tone.GOOD),
            False: ("Not allowed", Tone.SECONDARY if permission.is_optional else Tone.FAILED),
            None: ("Not asked yet", Tone.SECONDARY),
        }
        controls: list[QWidget] = [Chip(*standing[permission.is_granted])]
        if permission.opener:
            link = button("Open settings", partial(self._open, permission), compact=True)
            controls.append(link)
            link.setAccessibleName(f"Open settings for {permission.name}")
        return FormRow(permission.name, *controls, note=permission.use)

    def _open(self, permission: Permission) -> None:
        self._bridge.call(permissions_open, name=permission.name).catch(self._problem.say)


class SandboxStep(SetupStep):
    """Tests whether a run's shell can be sandboxed on this machine."""

    name = "Sandbox"

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__(state, bridge)
        self._rows = column()
        self._lay_out(
            "The sandbox",
            "A task runs in a copy of its project, and its shell commands can change nothing else and reach no "
            "network unless you allow it. That is why it need not ask you at each step.",
            self._rows,
            row(button("Probe again", self.refresh), None),
        )

    def refresh(self) -> None:
        refill(self._rows, [Label("Probing…", Tone.FAINT)])
        self._bridge.call(doctor, only=["Sandbox", "Claude Code", "git"]).then(self._show).catch(self._problem.say)

    def _show(self, found: list[Diagnosis]) -> None:
        def field(each: Diagnosis) -> QWidget:
            standing = Chip("Ready", Tone.GOOD) if each.ok else Chip("Missing", Tone.WAITING)
            is_path = each.ok and each.name == "Claude Code"
            return FormRow(each.name, standing, note="It carries out the tasks." if is_path else each.detail)

        refill(self._rows, [card(*map(field, found))])
        self._mark(all(each.ok for each in found))

"""The secret files that a run was not given, and lending one."""

from functools import partial

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.grants import grants_add
from autoclawd.app.domain.grants import Access
from autoclawd.app.domain.tasks import Task
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import Label, Notice
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.tokens import SMALL, Tone

_NAMED, _OFFERED = 6, 30


class HeldBackRow(QWidget):
    """A line on a task's card, which is hidden when nothing was held back."""

    def __init__(self, bridge: Bridge, receipt: Notice, error: Notice) -> None:
        super().__init__()
        self._bridge, self._receipt, self._error = bridge, receipt, error
        self._paths: tuple[str, ...] = ()
        self._task: Task | None = None
        self._names = Label(tone=Tone.SECONDARY, size=SMALL)
        self._lend = button("Lend…", lambda: Popup.drop(self, self._lend, self._fill_menu), compact=True)
        self.setLayout(row(self._names, column(self._lend, None), grow=self._names))
        self.hide()

    def present(self, task: Task) -> None:
        self._task, self._paths = task, task.runs[-1].held_back if task.runs else ()
        more = f" and {len(self._paths) - _NAMED:,} more" if len(self._paths) > _NAMED else ""
        self._names.setText(f"Held back from the run, as secrets: {', '.join(self._paths[:_NAMED])}{more}")
        self._lend.setVisible(task.project_id is not None)
        self.setVisible(bool(self._paths))

    def _fill_menu(self, menu: Popup) -> None:
        if task := self._task:
            menu.note(f"Always let runs in {task.project}, and so their model, read")
            for path in self._paths[:_OFFERED]:
                menu.entry(path, partial(self._grant, task, path))

    def _grant(self, task: Task, path: str) -> None:
        lent = f"Runs in {task.project} may read {path} from their next start or reply. Settings can revoke that."
        granting = self._bridge.call(grants_add, access=Access.READ, target=path, project=task.project_id)
        granting.then(lambda _: self._receipt.say(lent)).catch(self._error.say)

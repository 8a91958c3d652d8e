"""Started from the desktop, the app has no terminal. This window says why it cannot start, and offers the way back."""

from contextlib import suppress

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog

from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.errors import Damaged, UserError, explain
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.lock import alone_in
from autoclawd.app.storage.repair import repair
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.tokens import HEADING, Tone

_WIDTH = 560
_REPAIRING = "Repair sets the damaged file aside, whole, so that AutoClawd can start. It deletes nothing."


class FaultWindow(QDialog):
    """Says why the app cannot start, and offers to repair that. It is accepted when the user wants to start again."""

    def __init__(self, error: Exception) -> None:
        super().__init__()
        self.setWindowTitle("AutoClawd cannot start")
        self.setFixedWidth(_WIDTH)
        self._title = ElidedLabel("AutoClawd cannot start", size=HEADING, bold=True)
        self._cause = Notice()
        self._note = Label(tone=Tone.SECONDARY)
        self._repair = button("Repair", self._do_repair)
        self._again = button("Start again", self.accept, "primary")
        showing = button("Show the folder", self._show_folder, "link")
        buttons = row(showing, None, button("Quit", self.reject), self._repair, self._again)
        self.setLayout(
            column(self._title, self._cause, self._note, None, buttons, spacing=12, margins=(24, 20, 24, 20))
        )
        self._again.setDefault(True)
        self._again.setFocus()
        self._repair.setVisible(isinstance(error, Damaged))
        self._say(explain(error), _REPAIRING if isinstance(error, Damaged) else "Nothing that was stored is lost.")

    def _say(self, cause: str, note: str) -> None:
        self._cause.say(cause)
        self._note.setText(note)
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))

    def _show_folder(self) -> None:
        with suppress(UserError):
            QDesktopServices.openUrl(QUrl.fromLocalFile(Home.open().path))

    def _do_repair(self) -> None:
        try:
            home = Home.open()
            with alone_in(home):
                done = repair(home, FEATURES.settings_schema, FEATURES.folders)
        except (UserError, OSError) as error:
            self._say(explain(error), _REPAIRING)
        else:
            self._repair.hide()
            self._again.setFocus()
            self._title.say("AutoClawd can start now")
            self._say("", "\n\n".join(done) or "Nothing is damaged any more.")

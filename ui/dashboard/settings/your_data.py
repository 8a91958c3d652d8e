"""The part of Settings for forgetting, export, backup and restore."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.app import status
from autoclawd.app.actions.archive import memory_backup, memory_export, memory_restore
from autoclawd.app.domain.forgetting import Restored
from autoclawd.app.domain.status import AppStatus
from autoclawd.app.storage.home import Home
from autoclawd.ui.bridge import Bridge, Pending
from autoclawd.ui.dashboard.agents.editors import Sheet
from autoclawd.ui.dashboard.forgetting import ForgetDialog
from autoclawd.ui.dashboard.form import FormRow, ruled
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.dialogs import choose_folder
from autoclawd.ui.glass.labels import Label
from autoclawd.ui.glass.layout import column, frame
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.glass.wording import breakable


def _restored(result: Restored) -> str:
    return "\n".join(
        [f"Restored. What it replaced is in {result.replaced}", *(f"Kept: {each}" for each in result.kept)]
    )


class RestoreSheet(Sheet):
    """Names the backup that was chosen, and asks before it replaces everything."""

    def __init__(self, parent: QWidget, backup: Path) -> None:
        warning = (
            "It replaces all that is kept now, which is backed up first. Queued and waiting work comes back "
            "cancelled, and schedules come back paused."
        )
        body = frame(column(Label(breakable(backup.name), bold=True), Label(warning, Tone.SECONDARY), None))
        super().__init__(parent, "Restore this backup?", body, "Restore", self.accept)
        self.resize(480, 220)


def your_data(bridge: Bridge) -> QWidget:
    page = QWidget()

    def follow(field: FormRow, work: Pending[Any], done: Callable[[Any], str]) -> None:
        def fail(message: str) -> None:
            field.note.say("")
            field.error.say(message)

        field.note.say("Working…")
        field.error.say("")
        work.then(lambda result: field.note.say(done(result)))
        work.catch(fail)

    def export(folder: Path) -> None:
        follow(exporting, bridge.call(memory_export, folder=folder), "Written to {}".format)

    def restore(folder: Path) -> None:
        follow(restoring, bridge.call(memory_restore, backup=folder, yes=True), _restored)

    def confirm(folder: Path) -> None:
        sheet = RestoreSheet(page, folder)
        sheet.accepted.connect(partial(restore, folder))
        sheet.open()

    def choose_backup(app: AppStatus) -> None:
        # The home folder is hidden, so a dialog that begins anywhere else does not lead there.
        backups = Home(app.home).backups
        choose_folder(page, "Choose a backup", confirm, backups if backups.is_dir() else None)

    exporting: FormRow = FormRow(
        "Export",
        button("Export…", partial(choose_folder, page, "Export into", export)),
        note="Everything, as Markdown and JSON.",
    )
    backing_up: FormRow = FormRow(
        "Backup",
        button("Back up", lambda: follow(backing_up, bridge.call(memory_backup), "Backed up to {}".format)),
        note="To the backups folder, which forgetting reaches too.",
    )
    restoring: FormRow = FormRow(
        "Restore",
        button("Restore…", lambda: bridge.call(status).then(choose_backup)),
        note="Replaces all that is kept, after backing that up. What is stricter now stays so.",
    )
    forgetting = FormRow(
        "Forget",
        button("Forget…", lambda: ForgetDialog(page.window(), bridge).open()),
        note="Words, a stretch of time or everything, with all that came of it.",
    )
    page.setLayout(column(*ruled([forgetting, exporting, backing_up, restoring]), spacing=0))
    return page

"""The part of Settings for forgetting, export, backup and restore."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.archive import memory_backup, memory_export, memory_restore
from autoclawd.app.domain.forgetting import Restored
from autoclawd.ui.bridge import Bridge, Pending
from autoclawd.ui.dashboard.forgetting import ForgetDialog
from autoclawd.ui.dashboard.form import FormRow, ruled
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.dialogs import choose_folder
from autoclawd.ui.glass.layout import column


def _restored(result: Restored) -> str:
    return "\n".join(
        [f"Restored. What it replaced is in {result.replaced}", *(f"Kept: {each}" for each in result.kept)]
    )


def your_data(bridge: Bridge) -> QWidget:
    page = QWidget()

    def follow(field: FormRow, work: Pending[Any], done: Callable[[Any], str]) -> None:
        def fail(message: str) -> None:
            field.note.setText("")
            field.error.say(message)

        field.note.setText("Working…")
        field.error.say("")
        work.then(lambda result: field.note.setText(done(result)))
        work.catch(fail)

    def export(folder: Path) -> None:
        follow(exporting, bridge.call(memory_export, folder=folder), "Written to {}".format)

    def restore(folder: Path) -> None:
        follow(restoring, bridge.call(memory_restore, backup=folder, yes=True), _restored)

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
        button("Restore…", partial(choose_folder, page, "Choose a backup", restore)),
        note="Replaces all that is kept, after backing that up. What is stricter now stays so.",
    )
    forgetting = FormRow(
        "Forget",
        button("Forget…", lambda: ForgetDialog(page.window(), bridge).open()),
        note="Words, a stretch of time or everything, with all that came of it.",
    )
    page.setLayout(column(*ruled([forgetting, exporting, backing_up, restoring]), spacing=0))
    return page

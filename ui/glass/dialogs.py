"""The system's file dialogs. None of them blocks."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QPushButton, QToolButton, QWidget

from autoclawd.ui.glass.icons import icon
from autoclawd.ui.glass.labels import restyle
from autoclawd.ui.glass.tokens import Tone, colour

_TOOL_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-grid-outline",
    "detailModeButton": "view-list-outline",
}


def _dress(dialog: QFileDialog) -> None:
    """Where the desktop has no dialog of its own, Qt shows one whose black arrows are lost on a dark ground."""
    for tool in dialog.findChildren(QToolButton):
        if name := _TOOL_ICONS.get(tool.objectName()):
            tool.setIcon(icon(name, colour(Tone.SECONDARY)))
    for each in dialog.findChildren(QPushButton):
        restyle(each, look="primary" if each.isDefault() else "")


def _open(dialog: QFileDialog, mode: QFileDialog.FileMode, then: Callable[[list[Path]], object]) -> None:
    dialog.setFileMode(mode)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    dialog.finished.connect(dialog.deleteLater)
    dialog.setViewMode(QFileDialog.ViewMode.List)
    dialog.open()
    _dress(dialog)


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object], start: Path | None = None) -> None:
    dialog = QFileDialog(parent, title, str(start or Path.home()))
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    _open(dialog, QFileDialog.FileMode.Directory, lambda paths: then(paths[0]))


def choose_files(
    parent: QWidget, title: str, then: Callable[[list[Path]], object], kinds: Mapping[str, Sequence[str]] | None = None
) -> None:
    """`kinds` gives the endings of each kind of file on offer. Any other file can still be chosen."""
    dialog = QFileDialog(parent, title, str(Path.home()))
    if kinds:
        filters = [f"{name} ({' '.join(f'*{suffix}' for suffix in suffixes)})" for name, suffixes in kinds.items()]
        dialog.setNameFilters([*filters, "All files (*)"])
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    _open(dialog, QFileDialog.FileMode.ExistingFiles, then)


def choose_destination(parent: QWidget, name: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, "Save", str(Path.home() / name))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    _open(dialog, QFileDialog.FileMode.AnyFile, lambda paths: then(paths[0]))


def save_text(parent: QWidget, name: str, text: str, on_error: Callable[[str], object]) -> None:
    def write(path: Path) -> None:
        try:
            path.write_bytes(text.encode())
        except OSError as error:
            on_error(f"{path} could not be written: {error.strerror}. Choose another place.")

    choose_destination(parent, name, write)

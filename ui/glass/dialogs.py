"""The system's file dialogs. None of them blocks."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget


def _open(dialog: QFileDialog, mode: QFileDialog.FileMode, then: Callable[[list[Path]], object]) -> None:
    dialog.setFileMode(mode)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title, str(Path.home()))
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

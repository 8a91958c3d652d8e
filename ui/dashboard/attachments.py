"""A task's attachments as chips, and taking in what is dropped or pasted."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.results import tasks_attach, tasks_detach
from autoclawd.app.domain.tasks import Task
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass.controls import ChipButton
from autoclawd.ui.glass.dialogs import choose_files
from autoclawd.ui.glass.flow import Flow
from autoclawd.ui.glass.labels import Notice
from autoclawd.ui.glass.layout import refill
from autoclawd.ui.glass.menus import Popup


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def accept_as_copy(event: QDropEvent) -> list[Path]:
    """Otherwise a file manager may take the drop for a move, and delete the original."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
    return local_files(event.mimeData())


class AttachmentRow(QWidget):
    """Shows a task's files as chips, and takes in those that are dropped or pasted."""

    def __init__(self, bridge: Bridge, error: Notice) -> None:
        super().__init__()
        self._bridge, self._error = bridge, error
        self._id = ""
        self._chips = Flow(6)
        self.setLayout(self._chips)

    def present(self, task: Task) -> None:
        self._id = task.id
        names = [each.name for each in task.attachments]
        refill(self._chips, [ChipButton(name, "paperclip", partial(self._offer_removal, name)) for name in names])
        self.setVisible(bool(names))

    def browse(self) -> None:
        choose_files(self.window(), "Attach files", partial(self._attach, self._id))

    def take(self, data: QMimeData) -> None:
        if files := local_files(data):
            self._attach(self._id, files)
        elif data.hasImage():
            self._attach_image(QImage(data.imageData()))
        else:
            self._error.say("That is not a file or an image. Copy a screenshot or a file, then paste it here.")

    def _attach(self, id: str, files: list[Path]) -> None:
        self._error.say("")
        self._bridge.call(tasks_attach, id=id, files=files).catch(self._error.say)

    def _attach_image(self, image: QImage) -> None:
        def finish(error: str = "") -> None:
            shutil.rmtree(file.parent)
            self._error.say(error)

        file = Path(tempfile.mkdtemp(prefix="autoclawd-"), "screenshot.png")
        image.save(str(file))
        self._bridge.call(tasks_attach, id=self._id, files=[file]).then(lambda _: finish()).catch(finish)

    def _offer_removal(self, name: str) -> None:
        remove = partial(self._bridge.call, tasks_detach, id=self._id, name=name)
        Popup.drop(self, self, lambda menu: menu.entry(f"Remove {name}", remove))

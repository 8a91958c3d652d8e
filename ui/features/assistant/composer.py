"""Where a message is written: Enter sends it, and files can be chosen, dropped or pasted."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QTemporaryDir, Signal
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QFrame, QWidget

from autoclawd.app.storage.home import unused
from autoclawd.ui.dashboard.attachments import accept_as_copy, local_files
from autoclawd.ui.glass.controls import ChipButton, IconButton, button
from autoclawd.ui.glass.dialogs import choose_files
from autoclawd.ui.glass.flow import Flow
from autoclawd.ui.glass.layout import column, frame, refill, row
from autoclawd.ui.glass.message_box import MessageBox
from autoclawd.ui.glass.wording import shorten


class _Editor(MessageBox):
    given = Signal(object)

    def __init__(self) -> None:
        super().__init__("Message Dot")

    def canInsertFromMimeData(self, data: QMimeData) -> bool:
        return data.hasImage() or data.hasUrls() or data.hasText()

    def insertFromMimeData(self, data: QMimeData) -> None:
        if files := local_files(data):
            self.given.emit(files)
        elif data.hasImage() and not data.hasText():
            self.given.emit(QImage(data.imageData()))
        else:
            super().insertFromMimeData(data)

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        accept_as_copy(event)


class Composer(QFrame):
    """The box in which a message to Dot is written and files are attached.

    What was written stays until `clear`, so a refused message is not lost.
    """

    sent = Signal(str, list)
    stopped = Signal()

    def __init__(self, model: QWidget) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._files: list[Path] = []
        self._pasted: QTemporaryDir | None = None
        self._editor, self._chips = _Editor(), Flow(6)
        self._attached = frame(self._chips)
        self._send = button("Send", self._submit, "primary")
        self._stop = button("Stop", self.stopped.emit)
        attach = IconButton(
            "paperclip", "Attach files", lambda: choose_files(self.window(), "Attach files", self.attach)
        )
        tools = row(attach, model, None, self._stop, self._send)
        self.setLayout(column(self._attached, self._editor, tools, spacing=4, margins=(10, 10, 10, 8)))
        self.setFocusProxy(self._editor)
        self._editor.entered.connect(self._submit)
        self._editor.given.connect(self.attach)
        self.set_busy(False)
        self._show_files()

    def set_busy(self, is_busy: bool) -> None:
        self._stop.setVisible(is_busy)
        self._send.setVisible(not is_busy)

    def attach(self, given: list[Path] | QImage) -> None:
        if isinstance(given, QImage):
            self._pasted = self._pasted or QTemporaryDir()
            file = unused(Path(self._pasted.path()), "screenshot", ".png")
            given.save(str(file))
            given = [file]
        self._files = list(dict.fromkeys([*self._files, *given]))
        self._show_files()

    def clear(self, text: str) -> None:
        """Whatever has been typed since that text was sent stays."""
        self._editor.setPlainText(self._editor.toPlainText().removeprefix(text))
        self._editor.moveCursor(self._editor.textCursor().MoveOperation.End)
        self._files, self._pasted = [], None
        self._show_files()

    def _submit(self) -> None:
        if self._send.isVisible() and (text := self._editor.toPlainText()).strip():
            self.sent.emit(text, self._files)

    def _detach(self, file: Path) -> None:
        self._files = [each for each in self._files if each != file]
        self._show_files()

    def _show_files(self) -> None:
        chips = (ChipButton(shorten(each.name, 40), "close", partial(self._detach, each)) for each in self._files)
        refill(self._chips, list(chips))
        self._attached.setVisible(bool(self._files))

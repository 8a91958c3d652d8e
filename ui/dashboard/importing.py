"""Importing recordings and transcripts from the dashboard, with progress and a way to stop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QProgressBar, QWidget

from autoclawd.app.actions.talk import ImportedTalk, hear
from autoclawd.app.actions.timeline import timeline_cancel_import
from autoclawd.app.domain.imports import RECORDING_SUFFIXES, TRANSCRIPT_SUFFIXES
from autoclawd.app.events import Event, WorkProgressed
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass.controls import IconButton
from autoclawd.ui.glass.dialogs import choose_files
from autoclawd.ui.glass.labels import Label
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.tokens import SMALL, Tone

_KINDS = {
    "Recordings, transcripts and chats": (*RECORDING_SUFFIXES, *TRANSCRIPT_SUFFIXES),
    "Recordings": RECORDING_SUFFIXES,
    "Transcripts and chats": TRANSCRIPT_SUFFIXES,
}


class ImportProgress(QWidget):
    """Imports the recordings and transcripts that are dropped on the dashboard, and shows how far it is.

    Files are taken one drop at a time, in order. Their tasks are proposed, and none runs by itself.
    """

    def __init__(self, bridge: Bridge, turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._bridge, self._turn_to = bridge, turn_to
        self._drops: list[list[Path]] = []
        self._warnings: list[str] = []
        self._label = Label(tone=Tone.SECONDARY, size=SMALL)
        self._bar = QProgressBar(textVisible=False)
        self._close = IconButton("close", "Cancel the import", self._cancel)
        self.setLayout(
            column(row(self._label, self._close, spacing=0, grow=self._label), self._bar, margins=(8, 0, 0, 8))
        )
        bridge.happened.connect(self._notice)
        self.hide()

    def browse(self) -> None:
        choose_files(self.window(), "Import recordings, transcripts or chats", self.take, _KINDS)

    def take(self, files: list[Path]) -> None:
        self._drops.append(files)
        if len(self._drops) == 1:
            self._begin()

    def _begin(self) -> None:
        self._label.say(f"Importing {self._drops[0][0].name}", Tone.SECONDARY)
        self._close.change("close", "Cancel the import")
        self._bar.setRange(0, 0)
        self._bar.show()
        self.show()
        self._bridge.call(hear, files=self._drops[0]).then(self._finish).catch(self._fail)

    def _notice(self, event: Event) -> None:
        if self._drops and isinstance(event, WorkProgressed):
            self._label.setText(event.label)
            self._bar.setRange(0, 0 if event.fraction is None else 100)
            self._bar.setValue(round(100 * (event.fraction or 0)))

    def _finish(self, heard: ImportedTalk) -> None:
        self._warnings += heard.warnings
        if not heard.utterances:
            return self._fail("No words were heard in that.")
        del self._drops[0]
        self._turn_to(f"Timeline/{heard.utterances[0].id}")
        if self._drops:
            self._begin()
        else:
            self._end()

    def _fail(self, message: str) -> None:
        left = ", ".join(file.name for drop in self._drops[1:] for file in drop)
        self._drops.clear()
        self._warnings.append(f"{message} Not imported: {left}." if left else message)
        self._end()

    def _end(self) -> None:
        """It stays on show if there is something to tell."""
        self._label.say(" ".join(self._warnings), Tone.WAITING)
        self._close.change("close", "Close")
        self._bar.hide()
        self.setVisible(bool(self._warnings))
        self._warnings.clear()

    def _cancel(self) -> None:
        if self._drops:
            self._bridge.call(timeline_cancel_import)
        else:
            self.hide()

"""The words of the session that is under way."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from autoclawd.app import events
from autoclawd.app.domain.observations import Observation, Source
from autoclawd.ui.bridge import Bridge

LINES_KEPT = 2000


@dataclass(frozen=True)
class TranscriptLine:
    """One utterance as the pill shows it."""

    text: str
    is_clean: bool
    is_from_system_audio: bool
    speaker: str | None


class TranscriptState(QObject):
    """Keeps the session's lines by their ids, and the words that are still being spoken."""

    changed = Signal()
    session_ended = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.lines: dict[str, TranscriptLine] = {}
        self.partial = ""
        bridge.happened.connect(self._notice)

    def _notice(self, event: events.Event) -> None:
        match event:
            case events.PartialHeard(text):
                self.partial = text
                self.changed.emit()
            case events.UtteranceHeard(utterance):
                if utterance.source is Source.MICROPHONE:
                    self.partial = ""
                self._show(utterance, is_clean=False)
            case events.UtteranceCleaned(utterance) if utterance.id in self.lines:
                self._show(utterance, is_clean=True)
            case events.SessionEnded():
                self.lines, self.partial = {}, ""
                self.session_ended.emit()
                self.changed.emit()
            case events.Forgotten():
                self.lines, self.partial = {}, ""
                self.changed.emit()

    def _show(self, utterance: Observation, *, is_clean: bool) -> None:
        is_from_system_audio = utterance.source is Source.SYSTEM_AUDIO
        self.lines[utterance.id] = TranscriptLine(utterance.text, is_clean, is_from_system_audio, utterance.speaker)
        if len(self.lines) > LINES_KEPT:
            del self.lines[next(iter(self.lines))]
        self.changed.emit()

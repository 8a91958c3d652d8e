"""Files through the live path's own stages: recordings are cut and transcribed, transcripts are read."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.domain.observations import Words
from autoclawd.app.events import Publish, WorkProgressed
from autoclawd.app.hearing.transcriber import SpeechContext, Transcriber
from autoclawd.app.hearing.transcripts import SUFFIXES, read_transcript
from autoclawd.app.storage.settings_file import SettingsFile

if TYPE_CHECKING:
    from autoclawd.app.hearing.recordings import RecordingFile


class FileImporter:
    def __init__(
        self, transcriber: Transcriber, settings: SettingsFile, publish: Publish, stop: threading.Event
    ) -> None:
        self._transcriber = transcriber
        self._settings = settings
        self._publish = publish
        self._stop = stop

    def open(self, path: Path) -> Iterator[Sequence[Words]]:
        """Refuses a bad file at once. The slow work happens as the batches of words are taken."""
        if not path.is_file():
            raise UserError(f"There is no file at {path}. Check the path.")
        if path.stat().st_size == 0:
            raise UserError(f"{path} is empty. Choose a recording or a transcript with something in it.")
        if path.suffix.lower() in SUFFIXES:
            return iter([read_transcript(path)])
        from autoclawd.app.hearing.recordings import RecordingFile

        return self._transcribe(RecordingFile(path))

    def _transcribe(self, recording: "RecordingFile") -> Iterator[Sequence[Words]]:
        from autoclawd.app.hearing.bundles import bundles
        from autoclawd.app.hearing.segmenter import Segmenter, Speech
        from autoclawd.app.hearing.voice_detector import VoiceDetector

        def utterances() -> Iterator[Speech]:
            segmenter = Segmenter(VoiceDetector())
            for block in recording.blocks():
                if self._stop.is_set():
                    raise Stopped
                yield from segmenter.feed(block)
            yield from segmenter.flush()

        self._transcriber.prepare(
            lambda fraction: self._publish(WorkProgressed("Getting the speech model", fraction)), self._stop
        )
        label = f"Hearing {recording.path.name}"
        self._publish(WorkProgressed(label, 0 if recording.seconds else None))
        thread, last_end = SpeechContext(), 0.0
        silence = self._settings.current.hearing.silence_seconds
        for bundle in bundles(utterances(), silence):
            if bundle[0].start - last_end > silence:
                thread = thread.following()
            last_end = bundle[-1].end
            if words := list(self._transcriber.transcribe_bundle(bundle, thread)):
                yield words
            if recording.seconds:
                self._publish(WorkProgressed(label, min(0.99, last_end / recording.seconds)))
        self._publish(WorkProgressed(label, 1))

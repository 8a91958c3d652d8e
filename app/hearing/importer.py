"""Files through the live path's own stages: recordings are cut and transcribed, transcripts are read."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.domain.imports import TRANSCRIPT_SUFFIXES, OpenedFile
from autoclawd.app.domain.observations import Words
from autoclawd.app.events import Publish, WorkProgressed
from autoclawd.app.hearing.file_dates import beginning, saved_at
from autoclawd.app.hearing.file_names import described_by_path
from autoclawd.app.hearing.sound_tracks import merged
from autoclawd.app.hearing.speakers.files import FileSpeakers
from autoclawd.app.hearing.speakers.recognition import SpeakerContext
from autoclawd.app.hearing.transcriber import SpeechContext, Transcriber
from autoclawd.app.storage.settings_file import SettingsFile

if TYPE_CHECKING:
    from autoclawd.app.hearing.recordings import RecordingFile


class FileImporter:
    """Opens a recording or a transcript, and yields its words in batches."""

    def __init__(
        self,
        transcriber: Transcriber,
        speakers: FileSpeakers,
        settings: SettingsFile,
        publish: Publish,
        stop: threading.Event,
    ) -> None:
        self._transcriber = transcriber
        self._speakers = speakers
        self._settings = settings
        self._publish = publish
        self._stop = stop

    def open(self, path: Path, said_at: datetime | None = None) -> OpenedFile:
        """Refuses a bad file at once. `said_at` is when it began, if the user has said."""
        if not path.is_file():
            raise UserError(f"There is no file at {path}. Check the path.")
        if path.stat().st_size == 0:
            raise UserError(f"{path} is empty. Choose a recording or a transcript with something in it.")
        if path.suffix.lower() in TRANSCRIPT_SUFFIXES:
            from autoclawd.app.hearing.transcripts import read_transcript

            transcript = read_transcript(path, said_at)
            return replace(transcript, batches=map(self._speakers.lines, transcript.batches))
        from autoclawd.app.hearing.recordings import RecordingFile

        recording = RecordingFile(path)
        speakers = SpeakerContext(is_recording=True)
        title, named = described_by_path(path)
        # A name keeps the time that the recorder gave it, where converting a file renews its tags.
        stated = named if named.clock or named.day not in (None, recording.stated.day) else recording.stated
        return OpenedFile(
            path=path,
            batches=merged([self._transcribe(recording, track, speakers) for track in recording.tracks]),
            began=said_at or beginning(stated, recording.seconds or 0, saved_at(path)),
            title=title,
            warnings=recording.warnings,
        )

    def _transcribe(
        self, recording: "RecordingFile", track: int, speakers: SpeakerContext
    ) -> Iterator[Sequence[Words]]:
        from autoclawd.app.hearing.bundles import bundles
        from autoclawd.app.hearing.segmenter import Segmenter, Speech
        from autoclawd.app.hearing.voice_detector import VoiceDetector

        def utterances() -> Iterator[Speech]:
            segmenter = Segmenter(VoiceDetector())
            for block in recording.blocks(track):
                if self._stop.is_set():
                    raise Stopped
                yield from segmenter.feed(block)
            yield from segmenter.flush()

        self._transcriber.prepare(
            lambda fraction: self._publish(WorkProgressed("Getting the speech model", fraction)), self._stop
        )
        label = f"Hearing {recording.path.name}" + f", track {track + 1}" * (len(recording.tracks) > 1)
        self._publish(WorkProgressed(label, 0 if recording.seconds else None))
        thread = SpeechContext()
        last_end = 0.0
        silence = self._settings.current.hearing.silence_seconds
        for bundle in bundles(self._speakers.turns(utterances(), speakers), silence):
            if bundle[0].start - last_end > silence:
                thread = thread.following()
            last_end = bundle[-1].end
            if words := list(self._transcriber.transcribe_bundle(bundle, thread)):
                yield [each.by(bundle[-1].attribution) for each in words]
            if recording.seconds:
                self._publish(WorkProgressed(label, min(0.99, last_end / recording.seconds)))
        self._publish(WorkProgressed(label, 1))

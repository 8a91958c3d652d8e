"""Speakers in imported files. In a recording the owner is known by voice, and in a transcript by name."""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from autoclawd.app.domain.observations import Words
from autoclawd.app.domain.voices import OWNER_ID, VoiceMatch, is_the_owners_name
from autoclawd.app.hearing.speakers.recognition import SpeakerContext, SpeakerRecognition
from autoclawd.app.storage.settings_file import SettingsFile

if TYPE_CHECKING:
    from autoclawd.app.hearing.segmenter import Speech


@dataclass(frozen=True)
class FileSpeakers:
    """What the importer asks about speakers."""

    recognition: SpeakerRecognition
    settings: SettingsFile
    stop: threading.Event

    def turns(self, utterances: Iterable["Speech"], context: SpeakerContext) -> Iterator["Speech"]:
        """Those of one recording. If the models cannot be had, it is heard all the same."""
        if self.recognition.is_wanted(is_recording=True):
            self.recognition.prepare(self.stop)
        for speech in utterances:
            yield from self.recognition.split(speech, context, speech.start)

    def lines(self, transcript: Sequence[Words]) -> Sequence[Words]:
        names = self.settings.current.voice.owner_names
        return list(_with_owner_marked(transcript, names)) if self.recognition.is_enrolled else transcript


def _with_owner_marked(lines: Sequence[Words], owner_names: Sequence[str]) -> Iterator[Words]:
    """One with no named speaker is left as it is. If no line has the owner's name, any of them may be the owner's."""
    speakers = {line.speaker for line in lines if line.speaker}
    # Meeting programs add "(he/him)" or "(Host)".
    owners = {each for each in speakers if is_the_owners_name(re.sub(r"\s*\(.*\)$", "", each), owner_names)}
    earlier = None
    for line in lines:
        if line.speaker in owners:
            line = replace(line, speaker_id=OWNER_ID, voice=VoiceMatch.OWNER)
        elif line.speaker:
            line = replace(line, voice=VoiceMatch.OTHER if owners else VoiceMatch.UNSURE)
        elif earlier and earlier.voice and not earlier.raw.rstrip().endswith((".", "!", "?")):
            # Subtitles name a speaker once, however many cues their sentence takes.
            line = replace(line, speaker_id=earlier.speaker_id, voice=earlier.voice)
        elif speakers:
            line = replace(line, voice=VoiceMatch.UNSURE)
        yield line
        earlier = line

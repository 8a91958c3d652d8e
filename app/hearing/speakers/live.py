"""Speakers in live speech. The microphone and system audio are one conversation, so their numbers do not collide."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from autoclawd.app.domain.hot_words import OPEN_TO_ANYONE
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.voices import VoiceMatch
from autoclawd.app.hearing.backlog import CapturedSpeech
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.hearing.speakers.recognition import SpeakerContext, SpeakerRecognition
from autoclawd.app.hearing.utterances import UtterancePiece, sound_of
from autoclawd.app.hearing.wake_phrase import find_address, spoken_command
from autoclawd.app.storage.settings_file import SettingsFile


@dataclass(frozen=True)
class LiveSpeakers:
    """What the transcription loop asks about voices. `is_order_on_a_diff` knows "apply it" and "undo that"."""

    recognition: SpeakerRecognition
    sound: SoundDevices
    settings: SettingsFile
    is_order_on_a_diff: Callable[[str], bool]
    _context: SpeakerContext = field(default_factory=SpeakerContext, init=False)

    def turns(self, captured: CapturedSpeech) -> list[CapturedSpeech]:
        whole = captured.speech
        if captured.is_push_to_talk:
            return [replace(captured, speech=replace(whole, attribution=self.recognition.at_the_key()))]
        microphone = self.sound.microphone_in_use if captured.source is Source.MICROPHONE else None
        return [
            replace(captured, speech=turn, at=captured.at + timedelta(seconds=turn.start - whole.start))
            for turn in self.recognition.split(whole, self._context, captured.at.timestamp(), microphone)
        ]

    def attributed(self, piece: UtterancePiece) -> UtterancePiece:
        """Its words with their speaker. Some orders are always short, and would otherwise never be obeyed."""
        who = piece.captured.speech.attribution
        text = piece.words.raw
        if piece.origin is Origin.ADDRESSED and who.voice not in (None, VoiceMatch.OWNER):
            address = find_address(text, self.settings.current.voice)
            order = address.rest if address else text
            if spoken_command(text) in OPEN_TO_ANYONE:
                who = replace(who, voice=None)
            elif who.voice is VoiceMatch.BRIEF and len(order.split()) > 1 and self.is_order_on_a_diff(order):
                who = replace(who, voice=VoiceMatch.OWNER)
        return replace(piece, words=piece.words.by(who))

    def learn(self, pieces: Sequence[UtterancePiece]) -> None:
        is_clear_hold = all(each.captured.is_push_to_talk and not each.captured.is_doubtful for each in pieces)
        if is_clear_hold and (microphone := self.sound.microphone_in_use):
            self.recognition.learn(sound_of(pieces), microphone)

"""Gives each turn of a conversation to a speaker: the owner, someone who has been heard before, or someone new."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from autoclawd.app.domain.stamps import new_id
from autoclawd.app.domain.voices import OWNER_ID, OWNER_LABEL, Attribution, VoiceMatch
from autoclawd.app.hearing.segmenter import BREATH_SECONDS
from autoclawd.app.hearing.speakers.owner import LOWEST_THRESHOLD, SHORTEST_SECONDS, OwnerVoice
from autoclawd.app.hearing.speakers.turns import SpeakerTurn, Voiceprint
from autoclawd.app.providers.filter_bank import RATE

# Similarities from which a turn is a known speaker's, and from which one that is too short to say more may be.
SAME_VOICE = 0.5
NEAREST_VOICE = 0.28
# A wrong name is worse than a number, so a name is carried into another conversation only by a closer match.
SAME_NAMED_VOICE = 0.55
SHORTEST_NEW_SECONDS = 1.0
SURE_SECONDS = 3.5
MOST_SPEAKERS = 20
# What it takes off a similarity that the segmentation network heard two people.
_APART = 0.12


@dataclass(eq=False)
class Speaker:
    """A voice that has been heard. It has no `label` until its first turn has been given to it."""

    voiceprint: Voiceprint
    label: str = ""
    id: str = field(default_factory=new_id)
    is_named: bool = False


class Diarizer:
    """Follows one conversation. `known` holds its speakers by id, with those of other conversations, and is shared."""

    def __init__(self, known: dict[str, Speaker]) -> None:
        self._known = known
        self._present: set[str] = set()
        self._numbered = 0
        self._owner_until = -math.inf
        self._owner_seconds = 0.0

    def attribute(
        self, turns: Sequence[SpeakerTurn], began: float, owner: OwnerVoice | None
    ) -> list[tuple[SpeakerTurn, Attribution]]:
        """The turns of one utterance, with neighbours in one voice joined. It `began` at this many seconds."""
        joined: list[tuple[SpeakerTurn, Speaker | None]] = []
        for turn, speaker in zip(turns, self._speakers_of(turns, owner), strict=True):
            if joined and joined[-1][1] is speaker:
                joined[-1] = joined[-1][0].joined(turn), speaker
            else:
                joined.append((turn, speaker))
        found = []
        for turn, speaker in joined:
            voice = self._match(turn, began, speaker, owner) if owner else None
            if speaker and not speaker.label:
                self._numbered = max(self._numbered, 1 if owner else 0) + 1
                speaker.label = f"Speaker {self._numbered}"
            who = Attribution(speaker=speaker.label, speaker_id=speaker.id) if speaker else Attribution()
            found.append((turn, replace(who, voice=voice)))
        return found

    def _speakers_of(self, turns: Sequence[SpeakerTurn], owner: OwnerVoice | None) -> list[Speaker | None]:
        found: dict[int, Speaker | None] = {}
        by_label: dict[int, Speaker | None] = {}
        the_owner = Speaker(owner.adapted, owner.label, OWNER_ID) if owner else None
        # A model that finds all voices more alike was given a higher threshold at enrolment.
        shift = owner.threshold - LOWEST_THRESHOLD if owner else 0
        # The longest go first, since they are the surest evidence of what a voice is like.
        for turn in sorted(turns, key=lambda each: -each.voiceprint.seconds):
            heard = turn.voiceprint
            if owner and owner.cosine(heard) >= owner.threshold:
                speaker = self._closer_than_the_owner(heard, owner) or the_owner
            elif heard.seconds < SHORTEST_NEW_SECONDS and turn.label in by_label:
                speaker = by_label[turn.label]
            else:
                apart = [each for label, each in by_label.items() if turn.label not in (label, None)]
                speaker = self._speaker_of(heard, the_owner, apart, shift)
            found[turn.start] = speaker
            if turn.label is not None:
                by_label.setdefault(turn.label, speaker)
        return [found[turn.start] for turn in turns]

    def _closer_than_the_owner(self, heard: Voiceprint, owner: OwnerVoice) -> Speaker | None:
        """A relative may pass for the owner, until the user keeps or names their voice."""
        named = [each for each in self._known.values() if each.is_named and each.label != OWNER_LABEL]
        nearest = max(named, key=lambda each: each.voiceprint.cosine(heard), default=None)
        return nearest if nearest and nearest.voiceprint.cosine(heard) > owner.cosine(heard) else None

    def _speaker_of(
        self, heard: Voiceprint, the_owner: Speaker | None, apart: Sequence[Speaker | None], shift: float
    ) -> Speaker | None:
        """`apart` are those whom the segmentation network took for someone else in this utterance."""
        present = [each for each in self._known.values() if each.id in self._present]
        needed = {each: SAME_NAMED_VOICE for each in self._known.values() if each.is_named}
        needed |= dict.fromkeys(filter(None, [*present, the_owner]), SAME_VOICE)
        alike = {each: each.voiceprint.similarity(heard) - shift - _APART * (each in apart) for each in needed}
        if same := [each for each in needed if alike[each] >= needed[each]]:
            speaker = max(same, key=alike.__getitem__)
            if heard.seconds >= SHORTEST_NEW_SECONDS:
                speaker.voiceprint += heard
            self._present.add(speaker.id)
            return speaker
        # The shorter the turn, the more unlike everyone it has to be to bring in someone new.
        enough = np.interp(heard.seconds, (SHORTEST_NEW_SECONDS, SURE_SECONDS), (NEAREST_VOICE, SAME_VOICE))
        nearest = max(filter(None, [*present, the_owner]), key=alike.__getitem__, default=None)
        if nearest and alike[nearest] >= enough:
            # Too little like the owner to be called so, and too much to be called anyone else.
            return None if nearest is the_owner else nearest
        if heard.seconds < SHORTEST_NEW_SECONDS or len(present) >= MOST_SPEAKERS:
            return None
        speaker = Speaker(heard)
        self._known[speaker.id] = speaker
        self._present.add(speaker.id)
        return speaker

    def _match(self, turn: SpeakerTurn, began: float, speaker: Speaker | None, owner: OwnerVoice) -> VoiceMatch:
        """A breath does not end the owner's turn, so a part that sounds like them counts with what led up to it."""
        heard, voice = turn.voiceprint, owner.match(turn)
        goes_on = abs(began + turn.start / RATE - self._owner_until) <= BREATH_SECONDS
        seconds = heard.seconds + (self._owner_seconds + BREATH_SECONDS if goes_on else 0)
        self._owner_seconds = seconds
        self._owner_until = began + turn.end / RATE if owner.is_plausible(heard) else -math.inf
        is_the_owner = speaker is not None and speaker.id == OWNER_ID
        if is_the_owner and voice in (VoiceMatch.OWNER, VoiceMatch.BRIEF):
            return VoiceMatch.OWNER if seconds >= SHORTEST_SECONDS else VoiceMatch.BRIEF
        return VoiceMatch.OTHER if voice is VoiceMatch.OTHER and not is_the_owner else VoiceMatch.UNSURE

"""The owner's voice, and the judgement whether a turn is in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from autoclawd.app.domain.voices import VoiceMatch
from autoclawd.app.hearing.speakers.turns import SpeakerTurn, Voiceprint, pooled

SHORTEST_SECONDS = 2.0
# The cosine that takes about one stranger in a thousand with WeSpeaker's network. Calibration only raises it.
LOWEST_THRESHOLD = 0.43
# Where the threshold lies between the cosines of a stranger and of the owner, as enrolment finds them.
_CALIBRATED_SHARE = 0.28
# How far below the threshold a whole turn is someone else's, and one window of it casts doubt on the rest.
_OTHER_MARGIN = 0.1
_WINDOW_MARGIN = 0.19
_SHORTEST_OTHER_SECONDS = 1.0
# With more of it spoken over than this, the words that were written down may be the other person's.
_MOST_OVERLAP = 0.3
_MOST_OVERLAP_SECONDS = 1.5


@dataclass(frozen=True)
class OwnerVoice:
    """`adapted` is the enrolled voice together with what push-to-talk has heard of it on this microphone."""

    enrolled: Voiceprint
    adapted: Voiceprint
    threshold: float
    label: str

    def cosine(self, heard: Voiceprint) -> float:
        return max(self.enrolled.cosine(heard), self.adapted.cosine(heard))

    def is_plausible(self, heard: Voiceprint) -> bool:
        return self.cosine(heard) >= self.threshold - _OTHER_MARGIN

    def sample_from(self, turns: Sequence[SpeakerTurn]) -> Voiceprint | None:
        """What to learn from a hold of push-to-talk. A new microphone changes a voice, but not into someone else's."""
        if not turns or not all(self.is_plausible(turn.voiceprint) for turn in turns):
            return None
        sample = pooled([turn.voiceprint for turn in turns])
        return sample if sample.seconds >= SHORTEST_SECONDS else None

    def match(self, turn: SpeakerTurn) -> VoiceMatch:
        heard = turn.voiceprint
        if self.cosine(heard) < self.threshold:
            is_unlike = self.adapted.similarity(heard) < self.threshold - _OTHER_MARGIN
            return VoiceMatch.OTHER if is_unlike and heard.seconds >= _SHORTEST_OTHER_SECONDS else VoiceMatch.UNSURE
        is_mixed = min(map(self.cosine, turn.windows)) < self.threshold - _WINDOW_MARGIN
        if is_mixed or turn.overlap_seconds > min(_MOST_OVERLAP * heard.seconds, _MOST_OVERLAP_SECONDS):
            return VoiceMatch.UNSURE
        return VoiceMatch.OWNER if heard.seconds >= SHORTEST_SECONDS else VoiceMatch.BRIEF


def calibrated_threshold(own: Sequence[Voiceprint], strangers: Sequence[Voiceprint]) -> float:
    """From the windows of an enrolment, and the same speech changed in pitch, which stands in for other people.

    Another model file may find all voices more alike, and would then take strangers at the usual threshold.
    """
    own_level = np.median([window.cosine(pooled([*own[:n], *own[n + 1 :]])) for n, window in enumerate(own)])
    stranger_level = np.mean([each.cosine(pooled(own)) for each in strangers])
    return max(LOWEST_THRESHOLD, float(stranger_level + _CALIBRATED_SHARE * (own_level - stranger_level)))

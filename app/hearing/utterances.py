"""Transcribed speech before it is stored. What one hold of push-to-talk says is stored as one utterance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from autoclawd.app.domain.observations import Words
from autoclawd.app.domain.rights import Origin, lowest
from autoclawd.app.hearing.backlog import CapturedSpeech

if TYPE_CHECKING:
    from autoclawd.app.providers.whisper import Audio


@dataclass(frozen=True)
class UtterancePiece:
    """What Whisper took in one pass: an utterance, or a part of a long hold."""

    captured: CapturedSpeech
    words: Words
    origin: Origin


def words_of(pieces: Sequence[UtterancePiece]) -> Words:
    return replace(pieces[0].words, raw=" ".join(piece.words.raw for piece in pieces))


def origin_of(pieces: Sequence[UtterancePiece]) -> Origin:
    return lowest(*(piece.origin for piece in pieces))


def sound_of(pieces: Sequence[UtterancePiece]) -> "Audio":
    import numpy as np

    return np.concatenate([piece.captured.speech.audio for piece in pieces])

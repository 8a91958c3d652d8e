"""A recording need not be heard one utterance at a time. Neighbours share a window, which is cheaper and surer."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.voices import VoiceMatch
from autoclawd.app.hearing.segmenter import BREATH_SECONDS, Speech
from autoclawd.app.providers.whisper import Audio, WhisperPhrase

# The encoder's cost for each second grows with the window.
LONGEST_SECONDS = 15
# How far Whisper's timestamps stray.
SLACK_SECONDS = 0.8
# With this much of an utterance under no phrase, Whisper has passed over some of its words.
UNCOVERED_SECONDS = 2.0


def bundles(utterances: Iterable[Speech], silence_seconds: float) -> Iterator[list[Speech]]:
    """Two utterances may come back as one, so none spans two speakers, two sessions, or more than a breath."""
    bundle: list[Speech] = []
    try:
        for speech in utterances:
            is_full = sum(each.seconds for each in (*bundle, speech)) > LONGEST_SECONDS
            if bundle and (is_full or not _goes_on(bundle[-1], speech, min(silence_seconds, BREATH_SECONDS))):
                yield bundle
                bundle = []
            bundle.append(speech)
    except UserError:
        # What came before the damage in a recording still counts.
        yield from filter(None, [bundle])
        raise
    yield from filter(None, [bundle])


def _goes_on(last: Speech, speech: Speech, longest_pause: float) -> bool:
    """A short start in the owner's voice is the owner's, once more of that voice follows."""
    before, after = last.attribution, speech.attribution
    is_confirmed = before.voice is VoiceMatch.BRIEF and after.voice is VoiceMatch.OWNER
    return (before == after or is_confirmed) and speech.start - last.end <= longest_pause


def sound_of(bundle: Sequence[Speech]) -> Audio:
    return np.concatenate([speech.audio for speech in bundle])


def shared_out(bundle: Sequence[Speech], phrases: Sequence[WhisperPhrase]) -> Iterator[tuple[Speech, Speech, str]]:
    """Each text with the first and last utterance that it spans. An utterance with no text has to be heard alone.

    Text is divided only where a phrase and an utterance end together, so a poor timestamp can misplace no word.
    """
    joints = [0.0, *accumulate(speech.seconds for speech in bundle)]
    cuts = {0: 0}
    for index, (before, after) in enumerate(pairwise(phrases), 1):
        middle = (before.end + after.start) / 2
        joint = min(range(len(joints)), key=lambda each: abs(joints[each] - middle))
        if max(cuts) < joint < len(bundle) and abs(joints[joint] - middle) <= SLACK_SECONDS + after.start - middle:
            cuts[joint] = index
    for (first, first_phrase), (end, end_phrase) in pairwise([*cuts.items(), (len(bundle), len(phrases))]):
        own = phrases[first_phrase:end_phrase]
        if all(_is_covered(start, stop, own) for start, stop in pairwise(joints[first : end + 1])):
            yield bundle[first], bundle[end - 1], "".join(phrase.text for phrase in own).strip()
        else:
            yield from ((speech, speech, "") for speech in bundle[first:end])


def _is_covered(start: float, end: float, phrases: Sequence[WhisperPhrase]) -> bool:
    covered = sum(max(0, min(end, phrase.end) - max(start, phrase.start)) for phrase in phrases)
    return end - start - covered < min(UNCOVERED_SECONDS, 0.75 * (end - start))

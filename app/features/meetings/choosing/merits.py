"""What speaks for each sentence as a line of the notes, once it has been trimmed and read again."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from autoclawd.app.features.meetings.choosing.reading import KINDS, Array
from autoclawd.app.features.meetings.choosing.scores import SentenceScores
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence
from autoclawd.app.features.meetings.choosing.trimming import TrimmedSentence, flaws_in
from autoclawd.app.features.meetings.values import ItemKind
from autoclawd.app.memory.topics import topic

MOST_TRIMMED = 140
FEWEST_SUBJECT_WORDS = 2
# Its place in the talk cannot lift a sentence that is less than this by its own words, such as a goodbye.
OF_ANY_INTEREST = 0.15
# The model is never sure that a sentence is fluent, since a cut in the wrong place often leaves one that is.
FLUENT_FROM = 0.5
LEFT_AFTER_A_FLAW = 0.75
# Most questions are answered at once, and none is a decision or a summary.
IF_ASKED = {ItemKind.ACTION: 1, ItemKind.QUESTION: 0.65}
# What reading well adds to the chance that minutes would hold a sentence.
FOR_READING_WELL = 0.08
# Grammar settles this: the speaker's own promise has a word that looks ahead or asks.
_OF_NOW_OR_THE_PAST = re.compile(
    r"I (?!.*\b(?:ll|d|m|am|will|would|can|could|shall|should|must|may|might|to|gonna|let|please)\b).*", re.IGNORECASE
)


@dataclass(frozen=True)
class SentenceMerits:
    """Each is from 0 to 1, and 0 for a sentence too unlikely to be trimmed. `readable` is for standing alone."""

    kinds: dict[ItemKind, Array]
    fluent: Array
    readable: Array
    as_a_detail: Array


def merits_of(
    sentences: Sequence[SpokenSentence], scores: SentenceScores, trim: Callable[[int], TrimmedSentence]
) -> SentenceMerits:
    minuted = scores.minuted.sum(axis=1)
    promise = scores.stands_alone + 3 * minuted + scores.kinds[:, :-1].sum(axis=1) / 2
    kinds, fluent, readable = np.zeros_like(scores.kinds), np.zeros(len(sentences)), np.zeros(len(sentences))
    for place in np.argsort(-promise)[:MOST_TRIMMED].tolist():
        text, again = trim(place).text, trim(place).reading
        kinds[place] = np.sqrt(scores.kinds[place] * again.kinds)
        if text.endswith("?"):
            kinds[place] *= [IF_ASKED.get(kind, 0) for kind in KINDS]
        if _OF_NOW_OR_THE_PAST.fullmatch(text):
            kinds[place, KINDS.index(ItemKind.ACTION)] = 0
        if topic(text) and again.kinds.sum() + again.is_minuted_action + again.is_minuted_decision >= OF_ANY_INTEREST:
            fluent[place] = min(1, again.is_fluent / FLUENT_FROM)
        if len(topic(text)) >= FEWEST_SUBJECT_WORDS:
            flaws = flaws_in(text) + min(2, sentences[place].said.count("…") / 3)
            stands_alone = np.sqrt(scores.stands_alone[place] * again.stands_alone)
            readable[place] = stands_alone * fluent[place] * LEFT_AFTER_A_FLAW**flaws
    as_a_detail = np.sqrt(fluent) * minuted + FOR_READING_WELL * readable * kinds.sum(axis=1)
    return SentenceMerits(dict(zip(KINDS, kinds.T, strict=True)), fluent, readable, as_a_detail)

"""Joins the halves of a request that a pause broke. Whisper ends each half with a full stop, so only meaning tells."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from autoclawd.app.domain.rights import Origin, lowest
from autoclawd.app.pipeline.meaning import Relation, SpeechAct, WordRole, meaning_of, reaction_to
from autoclawd.app.pipeline.talk import Sentence

LONGEST_PAUSE = timedelta(seconds=8)
MOST_PARTS = 4
_FEWEST_WORDS = 3
_WORTH_ASKING = 0.4
_LIKELY = 0.5
_LIKELY_IF_WHOLE = 0.85


def joined(talk: Sequence[Sentence]) -> list[Sentence]:
    found: list[Sentence] = []
    for sentence in talk:
        if found and _completes(found[-1], sentence):
            found[-1] = _as_one(found[-1], sentence)
        else:
            found.append(sentence)
    return found


def _completes(first: Sentence, second: Sentence) -> bool:
    if not all(each.may_hold_a_task and not each.address for each in (first, second)):
        return False
    is_one_voice = first.observation.speaker == second.observation.speaker
    is_as_trusted = (first.origin is Origin.OBSERVED) == (second.origin is Origin.OBSERVED)
    pause = second.pause_after(first)
    if (
        not (is_one_voice and is_as_trusted)
        or pause > LONGEST_PAUSE * len(first.quotes)
        or len(first.quotes) >= MOST_PARTS
    ):
        return False
    meaning = meaning_of(first.text)
    if meaning.states_a_task + meaning.chance(SpeechAct.UNFINISHED) < _WORTH_ASKING:
        return False
    # "Exactly..." trails off, but begins nothing.
    if (
        len(meaning.words) < _FEWEST_WORDS
        and not meaning.span(WordRole.DO)
        and meaning.states_a_task < _WORTH_ASKING / 2
    ):
        return False
    following = meaning_of(second.text)
    if (
        meaning.act is not SpeechAct.UNFINISHED
        and following.span(WordRole.TOPIC)
        and following.states_a_task > _LIKELY_IF_WHOLE
    ):
        return False
    least = _LIKELY if meaning.act is SpeechAct.UNFINISHED else _LIKELY_IF_WHOLE
    return reaction_to(first.text, second.text).chance(Relation.COMPLETES) >= least


def _as_one(first: Sentence, second: Sentence) -> Sentence:
    first = first.part(0, len(first.text.rstrip(".…?-— ")))
    word = second.text.partition(" ")[0]
    rest = second.text[:1].lower() + second.text[1:] if word == "A" or word[1:].islower() else second.text
    origin = lowest(first.origin, second.origin)
    return replace(first, text=f"{first.text} {rest}", quotes=first.quotes + second.quotes, origin=origin)

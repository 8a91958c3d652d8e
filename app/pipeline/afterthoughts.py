"""Parts a request from a correction in the same sentence: "add it to the shop, sorry, I mean the blog"."""

import re
from collections.abc import Iterator, Sequence

from autoclawd.app.pipeline.meaning import Relation, SpeechAct, meaning_of, reaction_to
from autoclawd.app.pipeline.meaning.titles import actions
from autoclawd.app.pipeline.talk import Sentence

_CHANGING = (Relation.CORRECTS, Relation.MOVES, Relation.REPLACES, Relation.DEFERS, Relation.CLAIMS)
_WORTH_ASKING = 0.3
_LIKELY = 0.5
_SURE = 0.9
_MOST_BREAKS = 4


def parted(talk: Sequence[Sentence]) -> list[Sentence]:
    return [part for sentence in talk for part in _parts(sentence)]


def _parts(sentence: Sentence) -> Iterator[Sentence]:
    cut = _afterthought(sentence.text) if sentence.may_hold_a_task and not sentence.address else None
    if cut is None:
        yield sentence
    else:
        yield sentence.part(0, cut.start())
        yield sentence.part(cut.end(), len(sentence.text))


def _afterthought(text: str) -> re.Match[str] | None:
    """The break before it."""
    breaks = list(re.finditer(r"(?:,| ?[—–]| -|\.\.\.) ", text))[-_MOST_BREAKS:]
    meaning = meaning_of(text)
    if not breaks or meaning.states_a_task + meaning.chance(SpeechAct.RETRACTION, SpeechAct.NARRATION) < _WORTH_ASKING:
        return None
    for found in breaks:
        request = meaning_of(text[: found.start()])
        is_whole = request.states_a_task > _LIKELY and actions(request) and not request.lacks_object
        # In "we need to fix it, so let's get going", only the second half is about the speaker.
        if is_whole and meaning.act is SpeechAct.NARRATION and text.startswith("so ", found.end()):
            return found
        if is_whole and reaction_to(request.text, text[found.end() :]).chance(*_CHANGING) >= _SURE:
            return found
    return None

"""Finds what a request is about, where that was said before it: "The upload is broken. Can you fix that?"."""

from collections.abc import Sequence

from autoclawd.app.pipeline.meaning import Meaning, Relation, SpeechAct, WordRole, reaction_to
from autoclawd.app.pipeline.meaning.words import is_content
from autoclawd.app.pipeline.spotting.values import TalkTurn

_MOST_TURNS_BACK = 4
_PAUSE_SECONDS = 20
_LIKELY, _POSSIBLE = 0.5, 0.15


def description_of(turns: Sequence[TalkTurn], meanings: Sequence[Meaning], place: int) -> list[int]:
    """The places of the turns that describe it, in order. The first says what it is about."""
    request = meanings[place]
    if request.states_a_task < _POSSIBLE or request.span(WordRole.FAULT):
        return []
    before = _just_before(turns, meanings, place)
    faults = [each for each in before if _tells_of_a_fault(meanings[each])]
    if not request.lacks_object or request.span(WordRole.TOPIC):
        # With an object of its own, it may as well be about something else.
        reactions = ((each, reaction_to(turns[each].text, request.text)) for each in faults[:1])
        faults = [each for each, reaction in reactions if reaction.chance(Relation.CONTINUES) > _LIKELY]
    elif not faults:
        return before[:1]
    if not faults:
        return []
    first = faults[0]
    for earlier in faults[1:]:
        # "It only happens on Safari" is more of the same fault. Another page's is not.
        goes_on = reaction_to(turns[earlier].text, turns[first].text).chance(Relation.CONTINUES) > _LIKELY
        is_vague = not (meanings[first].span(WordRole.TOPIC) and meanings[earlier].span(WordRole.TOPIC))
        first = earlier if goes_on or is_vague else first
    return sorted(each for each in before if each >= first)


def _just_before(turns: Sequence[TalkTurn], meanings: Sequence[Meaning], place: int) -> list[int]:
    """Nearest first, past the listeners' "yeah" and "okay", and as far as a pause or another task."""
    found = []
    for earlier in range(place - 1, max(-1, place - 1 - _MOST_TURNS_BACK), -1):
        meaning = meanings[earlier]
        pause = turns[earlier + 1].at - turns[earlier].at - turns[earlier].length
        if pause > _PAUSE_SECONDS or meaning.states_a_task > _LIKELY:
            break
        if len(meaning.words) > 2 and any(is_content(word.text) for word in meaning.words):
            found.append(earlier)
    return found


def _tells_of_a_fault(meaning: Meaning) -> bool:
    return meaning.chance(SpeechAct.BUG_REPORT) > _POSSIBLE or meaning.span(WordRole.FAULT) is not None

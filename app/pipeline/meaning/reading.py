"""The model's answers about one sentence, and about a sentence that follows a task."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakValueDictionary

from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.tasks import Priority
from autoclawd.app.pipeline.meaning.encoder import Encoded, shipped
from autoclawd.app.pipeline.meaning.labels import (
    STATING_A_TASK,
    MeetingBusiness,
    Relation,
    SpeechAct,
    WordRole,
    WorkKind,
)
from autoclawd.app.pipeline.meaning.words import SentenceWord, is_content, words_of

# New talk is judged with the talk before it, so the same sentences come here over and over.
_REMEMBERED = 512
_LIKELY_INTENT, _SURE_INTENT = 0.55, 0.9
# These change the user's files, or spend their money.
_WEIGHTY = (Intent.APPLY_IT, Intent.UNDO_IT, Intent.RUN_IT)
_MOST_EARLIER_WORDS, _POSSIBLE_VALUE = 40, 0.1


class WordSpan(NamedTuple):
    """Characters of a sentence."""

    start: int
    end: int


@dataclass(frozen=True)
class Meaning:
    """What the model makes of a sentence by itself."""

    text: str
    words: tuple[SentenceWord, ...]
    encoded: Encoded

    @property
    def roles(self) -> tuple[WordRole, ...]:
        return self.encoded.roles

    @property
    def act(self) -> SpeechAct:
        return SpeechAct(self._likeliest("act"))

    @property
    def work(self) -> WorkKind:
        return WorkKind(self._likeliest("work"))

    @property
    def priority(self) -> Priority:
        return Priority(self._likeliest("priority"))

    @property
    def states_a_task(self) -> float:
        return self.chance(*STATING_A_TASK)

    @property
    def names_a_job(self) -> float:
        """As against the things that people in a discussion say should be done, like "think about it more"."""
        return self.encoded.chances["job"][True]

    @property
    def lacks_object(self) -> bool:
        """Its verb leans on other words, as in "can you fix that"."""
        # "That memory spike" is an object of its own.
        own = [word.text for word, role in zip(self.words, self.roles, strict=True) if role is WordRole.MORE]
        has_its_own = any(one in ("that", "this") and is_content(other) for one, other in pairwise(own))
        return self.encoded.chances["lacks_object"][True] > 0.5 and not has_its_own

    def chance(self, *acts: SpeechAct) -> float:
        return sum(self.encoded.chances["act"][act] for act in acts)

    def chance_of_work(self, work: WorkKind) -> float:
        return self.encoded.chances["work"][work]

    def chance_of_business(self, business: MeetingBusiness) -> float:
        return self.encoded.chances["business"][business]

    def span(self, *roles: WordRole) -> WordSpan | None:
        return _first_run(self.text, self.words, self.roles, roles)

    def words_as(self, *roles: WordRole) -> str:
        span = self.span(*roles)
        return self.text[span.start : span.end] if span else ""

    def _likeliest(self, head: str) -> str:
        chances = self.encoded.chances[head]
        return str(max(chances, key=chances.__getitem__))


@dataclass(frozen=True)
class Reaction:
    """What a sentence does to a task. If it corrects a value, `old` is in the task's words and `new` in its own."""

    chances: dict[Relation, float]
    old: str = ""
    new: str = ""

    @property
    def relation(self) -> Relation:
        return max(self.chances, key=self.chances.__getitem__)

    def chance(self, *relations: Relation) -> float:
        return sum(self.chances[each] for each in relations)


_held: WeakValueDictionary[str, Meaning] = WeakValueDictionary()


@functools.lru_cache(_REMEMBERED)
def meaning_of(text: str) -> Meaning:
    """It is worked out once for as long as anyone holds it, however many sentences are read in between."""
    if (meaning := _held.get(text)) is None:
        words = words_of(text)
        meaning = _held[text] = Meaning(text, tuple(words), shipped().encode((), [word.text for word in words]))
    return meaning


@functools.lru_cache(_REMEMBERED // 4)
def reaction_to(task: str, text: str) -> Reaction:
    """`task` is the words that stated it."""
    earlier, later = words_of(task)[-_MOST_EARLIER_WORDS:], words_of(text)
    if not (earlier and later):
        return Reaction({relation: float(relation is Relation.UNRELATED) for relation in Relation})
    found = shipped().encode(*([word.text for word in words] for words in (earlier, later)))
    chances = dict(zip(WordRole, found.role_chances.T.tolist(), strict=True))
    old = _value(task, earlier, chances[WordRole.OLD][: len(earlier)])
    # In "not PDF, I mean Excel", the old value is said again.
    said_again = {word.text for word in words_of(old)}
    pairs = zip(later, chances[WordRole.NEW][len(earlier) :], strict=False)
    others = [0 if word.text in said_again else chance for word, chance in pairs]
    new = _value(text, later, chances[WordRole.NEW][len(earlier) :])
    return Reaction(found.chances["relation"], old, _value(text, later, others) if new.lower() == old.lower() else new)


def intent_of(text: str) -> Intent:
    """Of words that were said to AutoClawd. When it is unsure, they were not understood."""
    chances = meaning_of(text).encoded.chances["intent"]
    intent = Intent(max(chances, key=chances.__getitem__))
    if intent is Intent.COST and chances[intent] < _SURE_INTENT:
        # Other things have prices too, and our own spending would be a wrong answer about those.
        intent = Intent.MEMORY_QUESTION
    if intent.is_question:
        # Which kind of question it is matters less than that it is one.
        return intent if sum(chances[each] for each in Intent if each.is_question) >= _LIKELY_INTENT else Intent.OTHER
    return intent if chances[intent] >= (_SURE_INTENT if intent in _WEIGHTY else _LIKELY_INTENT) else Intent.OTHER


def widened(text: str, start: int, end: int) -> WordSpan:
    """To whole words as they are written, such as --force, C++ and app.py, less the punctuation after them."""
    while start and not text[start - 1].isspace() and text[start - 1] not in ",;—":
        start -= 1
    while end < len(text) and not text[end].isspace() and text[end] not in ",;—":
        end += 1
    return WordSpan(start, start + len(text[start:end].rstrip(".!?:…")))


def _value(text: str, words: Sequence[SentenceWord], chances: Sequence[float]) -> str:
    """The likeliest words for a role, if any are likely enough."""
    least = max(max(chances, default=0) / 2, _POSSIBLE_VALUE)
    roles = [WordRole.NEW if chance >= least else WordRole.NONE for chance in chances]
    span = _first_run(text, words, roles, [WordRole.NEW])
    return text[slice(*span)] if span else ""


def _first_run(
    text: str, words: Sequence[SentenceWord], roles: Sequence[WordRole], wanted: Sequence[WordRole]
) -> WordSpan | None:
    places = [place for place, role in enumerate(roles) if role in wanted]
    if not places:
        return None
    last = places[0]
    for place in places[1:]:
        # One stray word in between does not end it.
        last = place if place - last <= 2 else last
    return widened(text, words[places[0]].start, words[last].end)

"""What some words are about: those of them that carry meaning."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from autoclawd.app.domain.memory import Fact, FactKind
from autoclawd.app.domain.text import stem

OPENING = re.compile(r"^((so|and|but|okay|ok|well|right|alright|yeah|yes|then|now|oh|anyway)\b[\s,.]*)+", re.I)
T = TypeVar("T")

_WORD = re.compile(r"[^\W_]+(?:['’.][^\W_]+)*")
_EMPTY = frozenset(
    """
    a about above actually after again agree agreed ah all almost along already alright also always am an and another
    any anyone anything anyway anyways are around as ask at away back bad basically be because been before being
    better big bit both but by can cannot cause come comes coming could course day decide decided decision definitely
    did different do does doing done down each easy either else enough er even ever every everybody everyone everything
    exactly fine first for from get gets getting give go goes going gone gonna good got gotta great guess guys had has
    have having he hello her here hey hi him his hmm how huh i idea if important in instead into is it its just keep
    kay kind kinda know last least less let like little look looking looks lot lots make makes making many may maybe me
    mean means might mine mm more most much must my need needs never new next nice no nope not nothing now obviously of
    off oh ok okay on once one ones only oops or other our out over own people perhaps please point pretty probably
    put quite rather really right said same say saying says see seems settled shall she should since so some somebody
    someone something sometimes sorry sort start still stuff such suppose sure take talk talking tell than thank thanks
    that the their them then there these they thing things think thinking this those though thought through time to
    today tomorrow too true try trying uh um under until up us use used using very wait wanna want wanted wants was
    way we well went were what whatever when where whether which while who whole why will with within without work
    would wow yeah yep yes yesterday yet you your
    """.split()
)
_NUMBERS = frozenset("two three four five six seven eight nine ten twelve fifteen twenty thirty forty fifty".split())
_NEGATION = re.compile(r"\b(not|no|never|without|against)\b|n['’]t\b", re.IGNORECASE)
_CHANGE = re.compile(r"\b(instead|rather than|no longer|after all|changed? (of plan|our minds?)|any ?more)\b", re.I)


def meaningful(text: str) -> list[str]:
    words = (word.removesuffix("'s") for word in _WORD.findall(text.casefold().replace("’", "'")))
    return [word for word in words if word.isdigit() or (word[1:] and word not in _EMPTY and "'" not in word)]


def is_a_number(word: str) -> bool:
    return word in _NUMBERS or word[0].isdigit()


def topic(text: str) -> frozenset[str]:
    return frozenset(map(stem, meaningful(text)))


def say_the_same(one: str, other: str) -> bool:
    first = topic(one)
    second = topic(other)
    is_alike = first == second if first else one.casefold() == other.casefold()
    return is_alike and bool(_NEGATION.search(one)) == bool(_NEGATION.search(other))


def are_on_one_matter(earlier: str, later: str) -> bool:
    """Most of their words are shared, or the later one shares some and says that something has changed."""
    first = topic(earlier)
    second = topic(later)
    shared = len(first & second)
    fewest = min(len(first), len(second))
    return shared > 0 and (
        first == second or (shared > 1 and shared > fewest / 2) or _is_a_change(later, shared, fewest)
    )


def _is_a_change(text: str, shared: int, fewest: int) -> bool:
    return bool(_CHANGE.search(text)) and shared >= fewest / 3


def relevant(facts: Sequence[Fact], text: str, most: int) -> list[Fact]:
    """Those that share most with the text; failing that, the user's own and the newest decisions."""
    wanted = topic(text)

    def weight(fact: Fact) -> tuple[int, bool, bool, float]:
        return len(wanted & topic(fact.text)), fact.is_edited, fact.kind is FactKind.DECISION, fact.at.timestamp()

    return sorted(facts, key=weight, reverse=True)[:most]


def best_matches(things: Sequence[T], text: str, name: Callable[[T], str], about: Callable[[T], str]) -> list[T]:
    """Those that share a word with the text, best first. A word counts for more in a name, and if few have it."""
    wanted = _topic_of_parts(text)
    named = [wanted & _topic_of_parts(name(each)) for each in things]
    shared = [words | (wanted & _topic_of_parts(about(each))) for each, words in zip(things, named, strict=True)]
    rarity = {word: 1 / count for word, count in Counter(word for words in shared for word in words).items()}
    scores = [sum(rarity[word] for word in (*words, *in_name)) for words, in_name in zip(shared, named, strict=True)]
    return [things[place] for place in sorted(range(len(things)), key=lambda n: -scores[n]) if scores[place]]


def _topic_of_parts(text: str) -> frozenset[str]:
    return topic(re.sub(r"[-_./]", " ", text))

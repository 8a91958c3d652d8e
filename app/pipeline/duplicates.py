"""Whether two titles say the same thing. It is exact, since a wrong yes loses a task."""

import functools
import re
from dataclasses import dataclass

from autoclawd.app.domain.text import stem

_WORD = re.compile(r"\w+(?:\.\d+)*")
_VERB = re.compile(r"^\S+ (?:(?:rid of|up|out|in|on|off|at|over) )?")
# A thesaurus, because to an encoder "enable" is as like "disable" as it is like "turn on".
_SYNONYMS = (
    "add create implement build put include write make set introduce get have give do provide offer",
    "fix repair sort resolve debug patch solve correct mend handle address",
    "remove delete drop",
    "update upgrade bump",
    "call phone ring",
    "buy get pick order grab",
    "send email",
    "book schedule arrange",
    "check review verify",
    "enable activate",
    "disable deactivate",
    "increase raise",
    "reduce lower decrease",
    "show display",
    "speed optimize optimise",
    "clean tidy",
    "change alter modify",
)
_WEIGHTLESS = frozenset(
    "a an the our my your some that this those these it please also too again new for of to in on at with up out "
    "rid about thing back s".split()
)
# After one of these, a word's place matters: "from Leeds to York".
_DIRECTIONS = frozenset(("to", "from", "into", "with", "before", "after", "than", "over", "by", "as"))
# Extra words that turn a task into another.
_TELLING = re.compile(r"\d|^(?:not|no|without|except|test|doc|documentation)$")


@dataclass(frozen=True)
class TitleGist:
    """What a title's verb may mean, and its other words. `sides` pairs each with the last direction before it."""

    senses: frozenset[str]
    words: tuple[str, ...]
    sides: frozenset[tuple[str, str]]


@functools.lru_cache(maxsize=30_000)
def gist(title: str) -> TitleGist:
    verb, *rest = _WORD.findall(title.casefold().replace("get rid of", "remove")) or [title]
    words = []
    sides = set()
    side = ""
    for word in rest:
        side = word if word in _DIRECTIONS else side
        if word not in _WEIGHTLESS and word not in _DIRECTIONS:
            words.append(stem(word))
            sides.add((words[-1], side))
    senses = frozenset(verbs for verbs in _SYNONYMS if verb in verbs.split()) or frozenset([stem(verb)])
    return TitleGist(senses, tuple(words), frozenset(sides))


def are_twins(one: str, other: str) -> bool:
    short, long = sorted((gist(one), gist(other)), key=lambda each: len(each.words))
    return bool(short.senses & long.senses) and _have_one_object(short, long)


def object_of(title: str) -> str:
    return _VERB.sub("", title)


def refers_to(words: str, title: str, *, has_a_verb: bool) -> bool:
    """Whether "the dentist", or "phone the dentist", is about the task with this title."""
    said = gist(words if has_a_verb else f"the {words}")
    task = gist(title)
    if not (said.words and set(said.words) <= set(task.words)):
        return False
    return not has_a_verb or bool(said.senses & task.senses)


def _have_one_object(short: TitleGist, long: TitleGist) -> bool:
    has_sides = all(any(side for _, side in each.sides) for each in (short, long))
    if has_sides and not short.sides <= long.sides:
        return False
    # Spaces are Whisper's to choose: "health check" or "healthcheck".
    if "".join(short.words) == "".join(long.words):
        return True
    extra = set(long.words) - set(short.words)
    if not set(short.words) <= set(long.words) or any(map(_TELLING.search, extra)):
        return False
    return len(extra) <= len(short.words) // 2

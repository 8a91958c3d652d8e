"""Finds projects in speech, where "my-shop" is said as "my shop", and "Zeppelin" may be written "zeplin"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from autoclawd.app.domain.projects import Project
from autoclawd.app.projects.background import is_everywhere, is_ordinary, is_usual_pair

_BEFORE = re.compile(
    r"(?:\b(?P<preposition>to|in|for|on|of|from|into|inside)\s+)?(?:\b(?P<article>the|our|my)\s+)?"
    # In "this project requests a token", the word after "project" is no name.
    r"(?P<label>(?<!\bthis )(?<!\bthat )(?<!\beach )(?<!\bevery )(?<!\ba )\b(?:project|repo)\s+)?$",
    re.IGNORECASE,
)
_PART = re.compile(r"\s+(?:api|back ?end|front ?end|(?:web)?site|service|library|package|cli|docs|readme)\b", re.I)
_AFTER = re.compile(r"\s+(?:project|repo|repository|codebase|code base|app)\b", re.IGNORECASE)
_PHRASE_END = re.compile(r"\s*($|[,!?]|\.(\s|$)|(before|by|so|and|today|tomorrow)\b)")
# A shorter name sounds like too many everyday words, unless "project" is said with it.
_SHORTEST_BY_SOUND = 6


class Naming(IntEnum):
    """How surely some words are meant as a project's name, least first."""

    # The name is ordinary words, and is used as they would be: "it's dangerous", "on click".
    WORDS = 0
    # It is ordinary words, but stands where a name could: "the shop checkout".
    POSSIBLE = 1
    # It is ordinary words, and is said as a place: "in shop", "the shop API". So is "I walked to the shop".
    PLACE = 2
    # It is no everyday word: "itsdangerous".
    DISTINCT = 3
    # "The shop project".
    EXPLICIT = 4


@dataclass(frozen=True, kw_only=True)
class Mention:
    """A project's name in a text. `aside` is a span that a title can do without."""

    project: Project
    span: tuple[int, int]
    naming: Naming
    aside: tuple[int, int] | None

    @property
    def is_explicit(self) -> bool:
        return self.naming is Naming.EXPLICIT

    @property
    def may_be_ordinary_words(self) -> bool:
        return self.naming < Naming.DISTINCT


def sounds_like(heard: str, name: str) -> bool:
    import jellyfish

    heard, name = (re.sub(r"[\W_]", "", each.casefold()) for each in (heard, name))
    if jellyfish.levenshtein_distance(heard, name) > max(len(name), 4) // 2 or re.sub(r"\D", "", heard + " ") != re.sub(
        r"\D", "", name
    ):
        return False
    sound = jellyfish.metaphone(name)
    return len(sound) > 1 and sound == jellyfish.metaphone(heard)


def _mention(text: str, span: tuple[int, int], project: Project) -> Mention:
    before, after = _BEFORE.search(text, max(0, span[0] - 30), span[0]), _AFTER.match(text, span[1])
    assert before
    end = after.end() if after else span[1]
    aside = (before.start(), end) if before["preposition"] and _PHRASE_END.match(text, end) else None
    naming = Naming.EXPLICIT if before["label"] or after else _naming(text, span, before, is_aside=bool(aside))
    return Mention(project=project, span=span, naming=naming, aside=aside)


def _naming(text: str, span: tuple[int, int], before: re.Match[str], *, is_aside: bool) -> Naming:
    name = text[span[0] : span[1]]
    rest = text[span[1] :]
    preposition = (before["preposition"] or "").lower()
    # Speech recognition writes no "my-shop" or "myShop" by chance.
    if re.search(r"[a-z][_.A-Z-]\w", name) or not is_ordinary(name):
        return Naming.DISTINCT
    if _PART.match(rest) and (before["article"] or preposition):
        return Naming.PLACE
    if is_aside:
        if before["article"] or preposition.startswith("in"):
            return Naming.PLACE
        return Naming.WORDS if is_everywhere(name) or is_usual_pair(preposition, name) else Naming.PLACE
    if rest.startswith(("'s", "’s")):
        return Naming.POSSIBLE if is_everywhere(name) else Naming.PLACE
    if is_usual_pair(name, rest):
        return Naming.POSSIBLE if preposition == "in" else Naming.WORDS
    if preposition == "in" and not before["article"]:
        return Naming.POSSIBLE if is_everywhere(name) else Naming.PLACE
    is_rare_word = " " not in name and not is_everywhere(name)
    return Naming.POSSIBLE if before["article"] or preposition or is_rare_word else Naming.WORDS


def _spelled(text: str, project: Project, name: str) -> Iterator[Mention]:
    letters = r"[\s._-]?".join(re.escape(letter) for letter in name if letter.isalnum() or letter in "+#")
    for found in re.finditer(rf"(?<!\w)(?<!\w['’]){letters}(?!\w)", text, re.IGNORECASE):
        yield _mention(text, found.span(), project)


def _places_for_a_name(text: str) -> Iterator[tuple[int, int]]:
    """Up to three words that end a phrase, or stand next to "project". Nowhere else does a name count by its sound."""
    words = list(re.finditer(r"\w+", text))
    for place, last in enumerate(words):
        is_end = _PHRASE_END.match(text, last.end()) or _AFTER.match(text, last.end())
        for first in range(max(0, place - 2), place + 1):
            if is_end or (first and words[first - 1][0].lower() in ("project", "repo")):
                yield words[first].start(), last.end()


def _sounded(text: str, span: tuple[int, int], project: Project, name: str) -> Iterator[Mention]:
    if abs(span[1] - span[0] - len(name)) <= 4 and sounds_like(text[span[0] : span[1]], name):
        mention = _mention(text, span, project)
        if mention.is_explicit or (mention.aside and len(name) >= _SHORTEST_BY_SOUND):
            yield mention


def mentions(text: str, projects: Sequence[Project]) -> list[Mention]:
    """By spelling, or failing that by sound. Those said with "project" count before any others."""
    names = [(project, name) for project in projects for name in (project.name, *project.aliases)]
    found = [mention for project, name in names for mention in _spelled(text, project, name)]
    if not any(mention.is_explicit for mention in found):
        spans = _places_for_a_name(text)
        sounded = [one for span in spans for project, name in names for one in _sounded(text, span, project, name)]
        found += [one for one in sounded if one.is_explicit or not found]
    # "shop admin" names the project shop-admin, and not shop as well.
    found = [one for one in found if not any(_is_within(one.span, other.span) for other in found)]
    return [mention for mention in found if mention.is_explicit] or found


def only_one(found: Sequence[Mention]) -> Mention | None:
    """With two projects named, it is unclear and there is none."""
    return found[-1] if len({mention.project.id for mention in found}) == 1 else None


def named_in(text: str, projects: Sequence[Project]) -> Project | None:
    mention = only_one([each for each in mentions(text, projects) if each.naming > Naming.WORDS])
    return mention.project if mention else None


def without(text: str, span: tuple[int, int]) -> str:
    return text[: span[0]].rstrip() + text[span[1] :]


def _is_within(inner: tuple[int, int], outer: tuple[int, int]) -> bool:
    return inner != outer and outer[0] <= inner[0] and inner[1] <= outer[1]

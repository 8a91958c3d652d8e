"""How a skill or a capability is put into words, and which ones a search finds."""

from collections.abc import Iterable
from typing import TypeVar

from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.skills import Readiness, Skill
from autoclawd.ui.glass.tokens import Tone

T = TypeVar("T", Skill, Capability)
_TONES = {Readiness.READY: Tone.GOOD, Readiness.UNAVAILABLE: Tone.FAILED}


def chip_of(one: Skill | Capability) -> tuple[str, Tone]:
    return one.readiness.label, _TONES.get(one.readiness, Tone.WAITING)


def standing(one: Skill | Capability) -> tuple[str, Tone] | None:
    """None when it is ready to run."""
    return None if one.readiness is Readiness.READY else chip_of(one)


def places(capability: Capability) -> list[str]:
    sites = (each.split("://")[-1].split("/")[0].lstrip("*.") for each in capability.triggers.url_patterns)
    return list(dict.fromkeys(filter(None, (*capability.triggers.apps, *sites))))


def found(candidates: Iterable[T], query: str) -> list[T]:
    return [each for each in candidates if all(word in _words(each) for word in query.casefold().split())]


def _words(one: Skill | Capability) -> str:
    if isinstance(one, Skill):
        more = [*one.tags, *one.programs]
    else:
        more = [one.category, *places(one), *one.triggers.keywords, *(step.name for step in one.steps)]
    return " ".join((one.slug, one.name, one.description, *more)).casefold()

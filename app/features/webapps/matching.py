"""Which element a target means. Where there is any doubt, the answer is none."""

from collections.abc import Sequence
from dataclasses import replace

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.forgetting import letters
from autoclawd.app.features.webapps.following import followers
from autoclawd.app.features.webapps.values.elements import Element
from autoclawd.app.features.webapps.values.routines import StepTarget


class TargetLost(UserError):
    """The target is missing or ambiguous, which pointing at it would mend."""


def _bag(words: Sequence[str]) -> frozenset[str]:
    return frozenset(word.casefold() for word in words)


def _is_named(element: Element, target: StepTarget) -> bool:
    names = [(element.name.casefold(), element.mark)]
    if element.borrowed_name:
        names.append((element.borrowed_name.casefold(), ""))
    is_same = element.role == target.role and (target.name.casefold(), target.mark) in names
    return is_same and target.site in ("", element.site)


def _is_within(element: Element, words: Sequence[str]) -> bool:
    """The words of a row come first, and those of a part of it after them."""
    around = [(*element.row, *scope) for scope in ((), *element.scopes)]
    return _bag(words) in map(_bag, around)


def target_for(element: Element, others: Sequence[Element]) -> StepTarget:
    """The least that tells it from the `others`, among which it is. Its row always counts: rows come and go."""
    named = {name: getattr(element, name) for name in ("role", "name", "text", "mark", "site")}
    twins = [each for each in others if _is_named(each, StepTarget(**named))]

    def sharing(words: tuple[str, ...]) -> list[Element]:
        return [each for each in twins if _is_within(each, words)]

    # A hidden twin counts too: its tab may be the one that shows at the next replay.
    choices = [tuple(dict.fromkeys((*element.row, *scope))) for scope in ((), *element.scopes)]
    within = min(choices, key=lambda words: len(sharing(words)))
    keys = [each.key for each in sharing(within) if each.is_shown]
    place = (keys.index(element.key) + 1, len(keys)) if len(keys) > 1 and element.key in keys else None
    return StepTarget(**named, within=within, place=place, column=element.column)


def candidates(target: StepTarget, elements: Sequence[Element]) -> list[Element]:
    """A target that was not recorded here has no site, and may say nothing of its row."""
    if target.follows and target.beside:
        # Its list had one entry in teaching, and so nothing was needed to tell it from the others.
        alike = candidates(replace(target, follows=()), elements)
        return (len(alike) > 1 and followers(replace(target, within=target.beside), alike)) or alike
    if target.follows:
        may_be_as_taught = all(each.may_be_unrelated for each in target.follows)
        as_taught = candidates(replace(target, follows=()), elements) if may_be_as_taught else []
        return [each for each in as_taught if each.is_shown] or followers(target, elements) or as_taught
    is_bare = not (target.site or target.within)
    return [each for each in elements if _is_named(each, target) and (is_bare or _is_within(each, target.within))]


def holds(element: Element, text: str) -> bool:
    return has_text(element.value, text)


def has_text(value: str, text: str) -> bool:
    """A field may add spaces and punctuation of its own, but not drop any, such as a decimal point."""
    held = iter(value.casefold())
    return letters(text) in letters(value) and all(each in held for each in "".join(text.casefold().split()))


def the_one(target: StepTarget, elements: Sequence[Element]) -> Element:
    found = [each for each in candidates(target, elements) if each.is_shown]
    number, count = target.place or (1, 1)
    if not found:
        raise TargetLost("It is not on the page.")
    if target.follows and len(found) > count:
        raise TargetLost(f"The page has {len(found)} that fit. Give an input that only one of them has.")
    if len(found) != count:
        raise TargetLost(f"The page has {len(found)} like it, and had {count} when it was taught.")
    return found[number - 1]

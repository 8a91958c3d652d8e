"""Which element a target means when it follows an input: the one that mentions the new value as the old one did."""

import re
from collections.abc import Sequence
from dataclasses import replace

from autoclawd.app.features.webapps.mentions import Closeness, closeness, folded, swapped, without
from autoclawd.app.features.webapps.values.elements import Element
from autoclawd.app.features.webapps.values.routines import DATA_ROLES, FollowedInput, StepTarget

_VERB = re.compile(r"(add|create|new|use|search|no|view|show|open|edit|copy|delete|remove|archive|clear)\b")
_OPENING_QUOTES = tuple("\"“«„'‘")


def followers(target: StepTarget, elements: Sequence[Element]) -> list[Element]:
    """The closest matches only, so that “Ada” is never taken for “Adam” while Ada is there."""
    alike = [each for each in elements if _is_alike(each, target)]
    alike = [each for each in alike if target.column and each.column == target.column] or alike
    ranked = [(rank, each) for each in alike if (rank := _rank(each, target))]
    best = max((rank for rank, _ in ranked), default=None)
    found = [each for rank, each in ranked if rank == best]
    # The words around a short entry of a list may take in its neighbours.
    around = [set() if each.row else set(_around(each, target)) for each in found]
    found = [each for each, own in zip(found, around, strict=True) if not any(set() < other < own for other in around)]
    return _narrowed(target, found) if len(found) > 1 else found


def has_namesakes(element: Element, others: Sequence[Element], typed: Sequence[str]) -> bool:
    """Whether another row mentions what was typed in the very same words, so that the other cells made the choice."""
    own = _mentioning(element, typed)
    rivals = (each for each in others if each.is_shown and each.row and each.row_key != element.row_key)
    return bool(own) and any(_mentioning(each, typed) == own for each in rivals)


def _mentioning(element: Element, values: Sequence[str]) -> set[str]:
    """A name such as “Edit Ada” only repeats a cell."""
    cells = {text for text in element.row if any(closeness(value, text) for value in values)}
    return cells or {element.name for value in values if closeness(value, element.name)}


def _around(element: Element, target: StepTarget) -> tuple[str, ...]:
    """Its row, or where a page marks no rows, as many of the words around it as the target has."""
    if element.row or not target.within:
        return element.row
    scope: tuple[str, ...] = ()
    for scope in element.scopes:
        if len(scope) >= len(target.within) or all(closeness(each.value, *scope) for each in target.follows):
            break
    return scope


def _rank(element: Element, target: StepTarget) -> tuple[Closeness, ...]:
    """Empty unless it mentions each value at least as closely as the taught element did."""
    rank = []
    around = _around(element, target)
    for each in target.follows:
        in_name = closeness(each.taught, target.name)
        in_row = closeness(each.taught, *target.within)
        now_in_name = closeness(each.value, element.name)
        now_in_row = closeness(each.value, *_same_cells(around, target.within, each.taught))
        now = max(now_in_name, now_in_row) if in_row > in_name else now_in_name
        if now_in_name < in_name or now < max(in_name, in_row):
            return ()
        rank.append(now)
    return tuple(rank)


def _same_cells(row: Sequence[str], taught_row: Sequence[str], taught: str) -> Sequence[str]:
    """A customer called York is not one who lives there. Rows of different lengths cannot be lined up."""
    if len(row) != len(taught_row):
        return row
    return [cell for cell, old in zip(row, taught_row, strict=True) if closeness(taught, old)]


def _is_alike(element: Element, target: StepTarget) -> bool:
    """Whether it is to its record what the taught element was to that one."""
    if (element.role, element.mark) != (target.role, target.mark) or target.site not in ("", element.site):
        return False
    if target.column and element.column == target.column:
        return True
    label = without(target.name, target.within)
    named = [each for each in target.follows if closeness(each.taught, target.name)]
    own_words = swapped(target.name, dict.fromkeys(target.within, ""))
    if not named:
        is_same = folded(element.name) == folded(target.name)
        has_data = own_words != target.name or any(map(str.isdigit, target.name))
        return is_same or (has_data and bool(label) and without(element.name, _around(element, target)) == label)
    if not any(closeness(each.taught, own_words) for each in named):
        return without(element.name, _around(element, target)) == label
    return all(_is_worded_alike(element, target, each) for each in named)


def _is_worded_alike(element: Element, target: StepTarget, followed: FollowedInput) -> bool:
    """“Create Ada” is no suggestion of a person, and “Delete Ada” does not stand for “Edit Grace”."""
    then = folded(target.name).partition(folded(followed.taught))[0]
    now = folded(element.name).partition(folded(followed.value) or "\0")[0]
    if target.role not in DATA_ROLES:
        return without(then, ()) == without(now, ())
    return _command_in(then) == _command_in(now)


def _command_in(lead: str) -> tuple[str, bool]:
    """The verb of the words before a value, and whether they quote it, as an offer to create it does."""
    verb = _VERB.match(lead)
    return verb[1] if verb else "", lead.rstrip().endswith(_OPENING_QUOTES)


def _narrowed(target: StepTarget, found: list[Element]) -> list[Element]:
    """The taught words settle a choice within one record, or among rows that mention the same thing, and no other."""
    changes = {each.taught: each.value for each in target.follows}
    is_data = target.role == "option" or folded(target.name).startswith(tuple(map(folded, changes)))
    if found[0].row and not is_data and len({each.row_key for each in found}) == 1:
        name = folded(swapped(target.name, changes))
        return [each for each in found if folded(each.name) == name] or found
    if len({frozenset(_mentioning(each, list(changes.values()))) for each in found}) > 1:
        return found
    cells = {folded(text) for text in target.within if not any(closeness(old, text) for old in changes)}
    return [each for each in found if cells and cells <= set(map(folded, _around(each, target)))] or found


class FollowedRecords:
    """What the records that a replay has chosen say, in place of what the taught ones said.

    A dialog that asks about “Grace Hopper” in teaching asks about “Ada Lovelace” once she has been chosen.
    """

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._cells: dict[str, str] = {}

    def note(self, target: StepTarget, element: Element) -> None:
        changes = {each.taught: each.value for each in target.follows}
        pairs = [(target.name, element.name)] if target.role in DATA_ROLES else []
        if len(around := _around(element, target)) == len(target.within):
            pairs += zip(target.within, around, strict=True)
        for old, new in pairs if changes else ():
            is_a_name = any(closeness(taught, old) for taught in changes)
            (self._names if is_a_name else self._cells).update({old: new, swapped(old, changes): new})

    @property
    def names(self) -> list[str]:
        return list(self._names.values())

    def renamed(self, text: str) -> str:
        """For a check, in which another cell, such as a status, is what the owner wants to see."""
        return swapped(text, self._names)

    def reworded(self, text: str) -> str:
        return swapped(text, self._cells | self._names)

    def moved(self, target: StepTarget) -> StepTarget:
        return replace(target, within=tuple(map(self.reworded, target.within)))

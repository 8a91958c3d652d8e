"""Which targets depend on a routine's inputs, such as a suggestion, a search's result or a record just made."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autoclawd.app.features.webapps.mentions import Closeness, closeness, is_number, swapped
from autoclawd.app.features.webapps.values.routines import (
    DATA_ROLES,
    FollowedInput,
    RoutineStep,
    StepAction,
    StepTarget,
)

_SEARCH_FIELD = re.compile(r"search|filter|find|look.?up|query|such|recherch|busca|cerca|^q$", re.IGNORECASE)
_FIELD_ROLES = ("textbox", "searchbox", "combobox", "spinbutton", "date", "list")


def following(target: StepTarget, steps: Sequence[RoutineStep], values: Mapping[str, str]) -> StepTarget:
    """The target of the last of these taught steps, as a replay with these values must look for it.

    An input either picks the target out, whatever else its row says, or is only one more cell of the same row.
    """
    follows = []
    changes = {}
    for place, source in _sources(target, steps):
        between = steps[place + 1 : -1]
        value = values[source.input]
        is_whole = closeness(source.text, target.name, *target.within) is Closeness.WHOLE
        if not _picks_out(source, between, target):
            changes[source.text] = value
        elif value != source.text or is_whole:
            may_be_unrelated = _may_be_unrelated(source, between, steps[-1], target)
            follows.append(FollowedInput(taught=source.text, value=value, may_be_unrelated=may_be_unrelated))
    if target.beside and not (follows or changes):
        follows = [
            FollowedInput(taught=source.text, value=values[source.input], may_be_unrelated=True)
            for _, source in _sources(replace(target, within=target.beside), steps)
        ]
        return replace(target, follows=tuple(follows))
    # Another link in its column may do something else, which matters only if this one changes anything.
    is_a_command = bool(steps[-1].expects and steps[-1].expects.requests)
    column = "" if is_a_command else target.column
    return replace(_reworded(target, changes), follows=tuple(follows), column=column, beside=())


def as_taught(target: StepTarget, steps: Sequence[RoutineStep], values: Mapping[str, str]) -> StepTarget:
    """Of a target that was pointed at for the last of these steps, when they were replayed with these values."""
    replayed = [replace(step, text=values[step.input]) if step.input else step for step in steps]
    return _reworded(target, {source.text: steps[place].text for place, source in _sources(target, replayed)})


def _reworded(target: StepTarget, changes: Mapping[str, str]) -> StepTarget:
    within = tuple(swapped(words, changes) for words in target.within)
    return replace(target, name=swapped(target.name, changes), within=within)


def _sources(target: StepTarget, steps: Sequence[RoutineStep]) -> list[tuple[int, RoutineStep]]:
    """The inputs that the target mentions, with their places. Of two with the same text, the later one counts."""
    found = {
        step.text: (place, step)
        for place, step in enumerate(steps[:-1])
        if step.input and _is_mentioned(step, steps[place + 1 : -1], target)
    }
    return list(found.values())


def _is_mentioned(source: RoutineStep, between: Sequence[RoutineStep], target: StepTarget) -> bool:
    texts = (target.name, *target.within)
    found = closeness(source.text, *texts)
    if is_number(source.text):
        # The days of a calendar and the pages of a list are small numbers among others.
        is_counted = all(re.fullmatch(r"\d{0,2}", text) for text in texts)
        if is_counted:
            return found is Closeness.WHOLE and target.role == "option" and _is_next(between)
        return bool(found) and (_is_submitted(between) or (_is_next(between) and not _is_beside(source, target)))
    if found >= Closeness.WORDS:
        return True
    is_looked_up = _is_a_search(source, between) or (_is_next(between) and target.role in DATA_ROLES)
    return bool(found) and is_looked_up and len(source.text.strip()) > 1


def _picks_out(source: RoutineStep, between: Sequence[RoutineStep], target: StepTarget) -> bool:
    if target.has_namesakes or _is_beside(source, target):
        return False
    if not is_number(source.text):
        return True
    return _is_a_search(source, between) or bool(closeness(source.text, target.name, *target.within[:1]))


def _may_be_unrelated(
    source: RoutineStep, between: Sequence[RoutineStep], step: RoutineStep, target: StepTarget
) -> bool:
    """A form's own fields and buttons may happen to have a word that was typed in it."""
    if target.within or target.role in DATA_ROLES or _is_submitted(between):
        return False
    sent = [field.set_by for field in step.expects.fields if field.is_sent] if step.expects else []
    sends_it = source.expects is not None and source.expects.number in sent
    return sends_it or target.role in _FIELD_ROLES or not _is_next(between)


def _is_next(between: Sequence[RoutineStep]) -> bool:
    return all(step.type is StepAction.SCROLL or step.key.startswith("Arrow") for step in between)


def _is_submitted(between: Sequence[RoutineStep]) -> bool:
    return any(
        step.key.endswith("Enter")
        or (step.type is StepAction.CLICK and step.target and step.target.role == "button")
        or (step.expects and step.expects.requests)
        for step in between
    )


def _is_beside(source: RoutineStep, target: StepTarget) -> bool:
    """Whether it was typed in the target's own row, which was then chosen before it."""
    row = set(source.target.within) if source.target else set()
    return bool(row and target.within) and len(row & {target.name, *target.within}) > len(row) / 2


def _is_a_search(source: RoutineStep, between: Sequence[RoutineStep]) -> bool:
    field = source.target
    if field and (field.role in ("searchbox", "combobox") or _SEARCH_FIELD.search(field.name or field.mark)):
        return True
    taught = [step.expects for step in between if step.expects]
    return any("=*" in each.address for each in taught) and not any(each.requests for each in taught)

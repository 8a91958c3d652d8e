"""The steps that teaching records in a web app, as a story tells them and as a routine may keep them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import PurePath

from autoclawd.app.domain.secrets import REDACTED, redacted
from autoclawd.app.domain.user_actions import ActionKind, UserAction, without_secrets
from autoclawd.app.features.webapps.values.routines import BLANK, RoutineStep, StepAction, StepTarget

INPUT_NAME_CHARACTERS = 36
_FIELDS = ("textbox", "searchbox", "spinbutton", "date", "combobox")
_NOUNS = {**dict.fromkeys(_FIELDS, "field"), "menuitem": "menu item", "treeitem": "item"}


def moment_of(step: RoutineStep) -> datetime:
    return datetime.fromtimestamp(step.ts / 1000, UTC).astimezone()


def action_of(step: RoutineStep) -> UserAction | None:
    """None for what only leads up to an action: a scroll, a click into a field, and every key but Enter."""
    target = step.target or StepTarget(role=BLANK)
    name = target.name or next(iter(target.within), "")
    control = "" if target.role == BLANK else _NOUNS.get(target.role, target.role)
    on_control = UserAction(at=moment_of(step), kind=ActionKind.CLICKED, control=control, name=name)
    by_itself = UserAction(at=on_control.at, kind=ActionKind.CHOSE, value=step.text)
    match step.type:
        case StepAction.CLICK if target.role in ("option", "radio"):
            action = replace(by_itself, value=name)
        case StepAction.CLICK if step.checked is not None:
            action = replace(on_control, kind=ActionKind.TICKED if step.checked else ActionKind.UNTICKED)
        case StepAction.CLICK if control and target.role not in _FIELDS:
            action = on_control
        # Text that a field does not keep has gone to something like a terminal, which may have asked for a password.
        case StepAction.TYPE if step.secret or not step.stays:
            action = replace(on_control, kind=ActionKind.WITHHELD)
        case StepAction.TYPE:
            action = replace(on_control, kind=ActionKind.ENTERED, value=step.text)
        case StepAction.CHOOSE:
            action = replace(on_control, kind=ActionKind.CHOSE, value=step.text)
        case StepAction.KEY if step.key.endswith("Enter") and control:
            action = replace(on_control, kind=ActionKind.SUBMITTED) if target.role in _FIELDS else on_control
        case StepAction.DRAG if control:
            action = replace(on_control, kind=ActionKind.DRAGGED, value=step.onto.name if step.onto else "")
        case StepAction.UPLOAD if step.files:
            names = ", ".join(PurePath(each).name for each in step.files)
            action = replace(by_itself, kind=ActionKind.UPLOADED, value=names)
        case StepAction.ACCEPT | StepAction.DISMISS:
            action = replace(
                by_itself, kind=ActionKind.AGREED if step.type is StepAction.ACCEPT else ActionKind.DECLINED
            )
        case StepAction.GO:
            action = replace(by_itself, kind=ActionKind.OPENED)
        case StepAction.BACK:
            action = replace(by_itself, kind=ActionKind.WENT_BACK)
        case _:
            return None
    return without_secrets(action)


def may_be_kept(steps: Sequence[RoutineStep]) -> bool:
    """Not if they hold a secret, or letters that were pressed outside any field, which would be a log of keys."""
    actions = filter(None, map(action_of, steps))
    if any(each.kind is ActionKind.WITHHELD or REDACTED in each.value + each.name for each in actions):
        return False
    # A slip that is mended in the middle splits what was typed, and a card number may be spread over four boxes.
    typed = "".join(step.text for step in steps if step.type is StepAction.TYPE)
    has_keys = any(step.answer or (step.type is StepAction.KEY and len(step.key.strip()) == 1) for step in steps)
    return not has_keys and REDACTED not in redacted(" ".join(re.findall(r"[\d -]+", typed)))


def with_inputs(steps: Sequence[RoutineStep]) -> tuple[RoutineStep, ...]:
    """Each value that was typed or chosen becomes an input, named after its field."""
    named: list[RoutineStep] = []
    for step in steps:
        if step.type in (StepAction.TYPE, StepAction.CHOOSE):
            words = re.findall(r"[^\W_]+", step.target.name.casefold() if step.target else "")
            name = "_".join(words)[:INPUT_NAME_CHARACTERS] or "value"
            taken = {each.input for each in named}
            names = (name if number == 1 else f"{name}_{number}" for number in range(1, len(taken) + 2))
            step = replace(step, input=next(each for each in names if each not in taken))
        named.append(step)
    return tuple(named)

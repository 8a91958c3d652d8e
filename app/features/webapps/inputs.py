"""Puts the values of a routine's inputs into its steps."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.action_log import checked_value
from autoclawd.app.features.webapps.dependence import following
from autoclawd.app.features.webapps.mentions import swapped
from autoclawd.app.features.webapps.values.routines import Routine, RoutineStep, StepAction, file_inputs_of


def checked_inputs(routine: Routine, given: Mapping[str, str]) -> dict[str, str]:
    """One that is not given has the value that was typed in teaching."""
    for name, value in given.items():
        if name not in routine.inputs:
            known = f"It has: {', '.join(routine.inputs)}." if routine.inputs else "It has none."
            raise UserError(f"{routine.name} has no input {name[:40]!r}. {known}")
        try:
            if value:
                checked_value(value)
            if name in file_inputs_of(routine.steps):
                _require_files(value)
        except UserError as error:
            raise UserError(f"The input {name} cannot be used. {error}") from None
    return routine.inputs | dict(given)


def _require_files(paths: str) -> None:
    for path in map(Path, paths.splitlines()):
        if not (path.is_absolute() and os.path.isfile(path)):  # noqa: PTH113 (a name that is too long is no file either)
            raise UserError(f"There is no file at {path}. Give its whole path.")


def chooses_files(routine: Routine, given: Mapping[str, str]) -> bool:
    """A grant covers any text, but must not let an agent send the owner's files to a site."""
    return any(given.get(name, "") not in ("", routine.inputs[name]) for name in file_inputs_of(routine.steps))


def with_files(steps: tuple[RoutineStep, ...], values: Mapping[str, str]) -> tuple[RoutineStep, ...]:
    """Each upload with the files of its input, which is then no longer one to be filled in."""
    return tuple(
        replace(step, input="", files=tuple(values[step.input].splitlines()))
        if step.input and step.type is StepAction.UPLOAD
        else step
        for step in steps
    )


def filled(steps: tuple[RoutineStep, ...], values: Mapping[str, str]) -> list[RoutineStep]:
    """A target that depends on an input, as a search's result does, follows the new value."""
    changes: dict[str, str] = {}
    done = []
    for count, step in enumerate(steps, 1):
        target, onto = (each and following(each, steps[:count], values) for each in (step.target, step.onto))
        step = replace(step, target=target, onto=onto)
        if step.input and (value := values[step.input]) != step.text:
            changes[step.text] = value
            step = replace(step, text=value)
        elif step.type in (StepAction.EXPECT, StepAction.ACCEPT, StepAction.DISMISS):
            step = replace(step, text=swapped(step.text, changes))
        done.append(step)
    return done

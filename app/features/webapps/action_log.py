"""Reads and writes action logs. A fault is refused with the number of its event."""

import json
import re
from collections import Counter
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.values.outputs import checked_output_name
from autoclawd.app.features.webapps.values.routines import MOST_STEPS, STEP_CHARACTERS, Routine, RoutineStep, StepAction
from autoclawd.app.features.webapps.values.webapps import PAGE_HEIGHT, PAGE_WIDTH, checked_key, checked_url

_STEP = TypeAdapter(RoutineStep)


def checked_value(text: str) -> str:
    if not 0 < len(text) <= STEP_CHARACTERS:
        raise UserError(f"Its text has {len(text):,} characters. Give 1 to {STEP_CHARACTERS:,}.")
    if re.search("[\0\ud800-\udfff]", text):
        raise UserError("Its text is not valid Unicode. Send it as UTF-8.")
    return text


def _as_object(log: Any) -> dict[str, Any]:
    """The command line gives it as text."""
    try:
        log = json.loads(log.removeprefix("\ufeff")) if isinstance(log, str) else log
    except json.JSONDecodeError as error:
        raise UserError(f"The action log is not valid JSON at line {error.lineno}: {error.msg}. Mend it.") from None
    except (ValueError, RecursionError):
        log = None
    if not isinstance(log, dict):
        raise UserError('The action log is not an object in JSON. Send {"version": 1, "events": [...]}.')
    return log


def steps_in(log: Any) -> tuple[RoutineStep, ...]:
    log = _as_object(log)
    if log.get("version") != 1 or log["version"] is True:
        raise UserError(f"The action log's version is {str(log.get('version'))[:20]}. Only version 1 can be read.")
    return checked_steps(log.get("events"))


def start_of(log: Any) -> str | None:
    url = _as_object(log).get("startUrl")
    if not isinstance(url, str | None):
        raise UserError("The action log's startUrl is not text. Give a web address, or leave it out.")
    return None if url is None else checked_url(url)


def checked_steps(events: Any) -> tuple[RoutineStep, ...]:
    if not isinstance(events, list | tuple) or not events:
        raise UserError("The routine has no events. Give a list of at least one.")
    if len(events) > MOST_STEPS:
        raise UserError(f"Event {MOST_STEPS + 1} is past the limit of {MOST_STEPS:,} events. Split the routine up.")
    steps = []
    for index, event in enumerate(events):
        try:
            steps.append(_checked(event))
        except UserError as error:
            raise UserError(f"Event {index + 1} (events[{index}]) cannot be used. {error}") from None
    names = [name.casefold() for step in steps for name in (step.output, *(each.name for each in step.reads)) if name]
    if twice := next((name for name, count in Counter(names).items() if count > 1), None):
        raise UserError(f"Two outputs are called {twice}. Give each a name of its own.")
    return tuple(steps)


def log_of(routine: Routine) -> dict[str, Any]:
    """Without the fields that say nothing, but with all that version 1 requires."""
    events = [
        {"ts": step.ts, **({"button": step.button} if step.type is StepAction.CLICK else {})}
        | _STEP.dump_python(step, mode="json", exclude_defaults=True)
        for step in routine.steps
    ]
    times = {"startedAt": routine.steps[0].ts, "endedAt": routine.steps[-1].ts}
    return {"version": 1, "webappId": routine.webapp_id, "startUrl": routine.url, **times, "events": events}


def _checked(event: Any) -> RoutineStep:
    try:
        step = _STEP.validate_python(event)
        _STEP.dump_json(step)
    except ValidationError as error:
        fault = error.errors()[0]
        raise UserError(f"Mend {'.'.join(map(str, fault['loc'])) or 'it'}: {fault['msg']}.") from None
    except ValueError:
        raise UserError("It is not valid Unicode. Send it as UTF-8.") from None
    if (isinstance(event, dict) and "ts" not in event) or not abs(step.ts) < 1e15:
        raise UserError("Give it ts, its time in milliseconds.")
    if not all(abs(pixels) < 1e7 for pixels in step.by):
        raise UserError("Write how far it goes as [right, down], in pixels.")
    if step.input and not (
        re.fullmatch(r"\w[\w -]{0,39}", step.input)
        and step.type in (StepAction.TYPE, StepAction.CHOOSE, StepAction.UPLOAD)
    ):
        raise UserError(
            "Only typed and chosen values and files can be inputs. Name one with up to 40 letters and digits."
        )
    _check_outputs(step)
    for target in filter(None, (step.target, step.onto)):
        if target.place and not 1 <= target.place[0] <= target.place[1]:
            raise UserError("Write its target's place as [2, 3], for the second of three.")
    match step.type:
        case StepAction.CLICK | StepAction.SCROLL:
            _check_pointer(step)
            return replace(step, key=step.key and checked_key(step.key))
        case StepAction.KEY:
            return replace(step, key=checked_key(step.key))
        case StepAction.GO:
            return replace(step, text=checked_url(step.text))
        case StepAction.TYPE if step.secret:
            if step.text or step.input or not (step.target and step.target.site):
                raise UserError("A password has a target with a site, and neither text nor an input. Teach it again.")
        case StepAction.TYPE | StepAction.EXPECT:
            checked_value(step.text)
        case StepAction.CHOOSE | StepAction.DRAG if not step.target:
            raise UserError("It has no target. Teach it again.")
    return step


def _check_outputs(step: RoutineStep) -> None:
    if step.output and checked_output_name(step.output) and not step.downloads:
        raise UserError("Only a step that downloads a file has an output. Put a value or a table under reads.")
    for target in step.reads:
        checked_output_name(target.name)
        if not (target.table or (target.tag and (target.label or target.mark))):
            raise UserError(f"Give the output {target.name} a table, or a tag and a label.")


def _check_pointer(step: RoutineStep) -> None:
    if step.button not in (1, 2, 3) or step.count not in (1, 2, 3):
        raise UserError("Its button and its count must each be 1, 2 or 3.")
    is_on_page = step.x is not None and step.y is not None and 0 <= step.x <= PAGE_WIDTH and 0 <= step.y <= PAGE_HEIGHT
    if not is_on_page and not (step.target and step.x is None and step.type is StepAction.CLICK):
        raise UserError(f"Give it x and y on a page of {PAGE_WIDTH}×{PAGE_HEIGHT}.")

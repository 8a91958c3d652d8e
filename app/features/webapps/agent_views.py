"""An action's result as a model gets it: without what was typed in routines, which may be a card number or a letter.

Nor does it get the words of a page that it may not see, in a reason or in an output.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.schedules import Schedulable, Schedule
from autoclawd.app.domain.text import plain
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.webapps.values.outputs import ReplayOutput
from autoclawd.app.features.webapps.values.routines import Replay, Routine, RoutineStep, StepAction
from autoclawd.app.features.webapps.values.webapps import WebApp

# The rest of a table is given by `replays_output`.
ROWS_SHOWN = 50
_QUOTED = re.compile(r"“[^“]*(”|$)")
WITHHELD = "It did not succeed. The reason may quote a page that agents may not see, and the owner can read it."
_WORD = re.compile(r"\w{3,}|\d+")
# A form that is sent by GET puts its fields here.
_QUERY = re.compile(r"(https?://[^\s?#]*)[?#]\S*")


def shown_to_agent(webapps: WebAppService, result: Any) -> Any:
    match result:
        case Routine():
            return replace(
                result,
                url=_masked(result.url, _typed_in(result)),
                steps=tuple(RoutineStep(type=step.type) for step in result.steps),
                inputs=dict.fromkeys(result.inputs, ""),
                last_replay=shown_to_agent(webapps, result.last_replay),
            )
        case Replay():
            outputs = {name: shown_output(webapps, each) for name, each in result.outputs.items()}
            reason = without_typed(webapps, shown_reason(webapps, result.id, result.reason), result.inputs.values())
            return replace(result, reason=reason, inputs=dict.fromkeys(result.inputs, ""), outputs=outputs)
        case WebApp() if not webapps.exposure(result).may_be_shown(result):
            return replace(result, address="", note="", question=None, problem=without_typed(webapps, result.problem))
        case WebApp():
            texts = {name: without_typed(webapps, getattr(result, name)) for name in ("address", "note", "problem")}
            return replace(result, question=result.question if result.is_lent else None, **texts)  # type: ignore[arg-type]
        case Schedule() if result.job.kind is Schedulable.ROUTINE:
            if (last := result.last) and last.started and last.problem:
                last = replace(last, problem=without_typed(webapps, shown_reason(webapps, last.started, last.problem)))
            return replace(result, job=replace(result.job, arguments={}), last=last)
    return result


def shown_reason(webapps: WebAppService, replay_id: str | None, reason: str) -> str:
    """A replay's reason quotes its page. Of one that is no longer stored, nothing says whether that was public."""
    with suppress(NotFound):
        if not reason or webapps.may_quote(webapps.library.replays.brief(replay_id or "")):
            return reason
    return WITHHELD


def shown_output(webapps: WebAppService, output: ReplayOutput) -> ReplayOutput:
    with suppress(NotFound):
        if webapps.may_quote(webapps.library.replays.brief(output.replay_id)):
            return replace(output, rows=output.rows[:ROWS_SHOWN])
    return ReplayOutput(name=output.name, replay_id=output.replay_id, kind=output.kind, is_withheld=True)


def _typed_in(routine: Routine) -> Iterator[str]:
    for step in routine.steps:
        yield from (step.answer, *step.files)
        if step.type in (StepAction.TYPE, StepAction.CHOOSE):
            yield step.text
    if routine.last_replay:
        yield from routine.last_replay.inputs.values()


def without_typed(webapps: WebAppService, text: str, given: Iterable[str] = ()) -> str:
    routines = webapps.library.routines.all() if text else []
    return _masked(text, [*given, *(each for routine in routines for each in _typed_in(routine))])


def _masked(text: str, typed: Iterable[str]) -> str:
    """A step or a page may quote only part of a value, so a quotation that shares a word with one goes whole."""
    values = sorted(filter(_WORD.search, map(plain, typed)), key=len, reverse=True)
    words = set(_WORD.findall(" ".join(values).casefold()))
    text = _QUERY.sub(r"\1", text)
    text = _QUOTED.sub(lambda quoted: "“…”" if words & set(_WORD.findall(quoted[0].casefold())) else quoted[0], text)
    for value in values:
        if len(value) >= 3:
            text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "…", text, flags=re.IGNORECASE)
    return text

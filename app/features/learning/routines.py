"""The routines that a capability's steps may name: those that exist, and those that a recording holds."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.limits import TEXT_CHARACTERS
from autoclawd.app.features.learning.page_actions import with_inputs
from autoclawd.app.features.learning.storage.recordings import RecordingStore
from autoclawd.app.features.learning.values import RoutineChoice, RoutinePart, site_or_app
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.webapps.values.routines import RoutineStep, StepAction, inputs_of, outputs_of
from autoclawd.app.features.webapps.values.webapps import NAME_CHARACTERS


def joined_steps(parts: Sequence[RoutinePart]) -> tuple[RoutineStep, ...]:
    """Where a detour was deleted, the routine goes straight to the page on which the chore went on."""
    steps = list(parts[0].steps)
    for before, part in pairwise(parts):
        if part.first != before.first + len(before.steps) and part.url != before.url:
            steps.append(RoutineStep(type=StepAction.GO, ts=part.steps[0].ts, text=part.url))
        steps += part.steps
    return with_inputs(steps)


def listing_of(choices: Mapping[str, RoutineChoice]) -> str:
    """For the builder, a line of JSON each, as far as an input has room. It has no value that was typed."""
    lines = ""
    for each in choices.values():
        about = {"routine": each.id, "name": each.name, "site": site_or_app(each.url, None)}
        slots = {"inputs": list(inputs_of(each.steps)), "outputs": list(outputs_of(each.steps))}
        line = json.dumps(about | slots, ensure_ascii=False) + "\n"
        lines += line if len(lines + line) <= TEXT_CHARACTERS else ""
    return lines


@dataclass(frozen=True, kw_only=True)
class ChoreRoutines:
    """Offers routines to a build, and saves and grants those that an accepted capability uses."""

    store: RecordingStore
    webapps: WebAppService

    def choices(self, recording_id: str) -> dict[str, RoutineChoice]:
        """The recorded ones come first, and then those of the sites that were visited."""
        visited = {step.place for step in self.store.get(recording_id).steps}
        existing = (
            RoutineChoice(id=each.id, name=each.name, webapp_id=each.webapp_id, url=each.url, steps=each.steps)
            for each in self.webapps.library.routines.all()
            if not each.is_sign_in
        )
        nearest_first = sorted(existing, key=lambda each: site_or_app(each.url, None) not in visited)
        has_url = self.webapps.exclusions().has_url
        return {each.id: each for each in (*self._recorded(recording_id), *nearest_first) if not has_url(each.url)}

    @contextmanager
    def adopted(self, record: Mapping[str, Any], used: Sequence[RoutineChoice]) -> Iterator[dict[str, Any]]:
        """Gives the capability's record with the routines' real ids. If adding that fails, nothing has changed."""
        library = self.webapps.library
        ids = {}
        with ExitStack() as undo:
            for choice in used:
                if choice.is_new:
                    app = library.apps.get(choice.webapp_id)
                    routine = library.save(app, choice.name[:NAME_CHARACTERS], choice.url, choice.steps, {})
                    undo.callback(library.remove, routine)
                else:
                    routine = library.routines.get(choice.id)
                    undo.callback(library.routines.change, routine.id, is_granted=routine.is_granted)
                ids[choice.id] = library.routines.change(routine.id, is_granted=True).id
            steps = [
                step | ({"routine": ids[step["routine"]]} if "routine" in step else {})
                for step in record["subWorkflows"]
            ]
            yield {**record, "subWorkflows": steps}
            undo.pop_all()

    def _recorded(self, recording_id: str) -> Iterator[RoutineChoice]:
        takes: dict[str, list[RoutinePart]] = defaultdict(list)
        for part in self.store.routine_parts(recording_id):
            takes[part.take].append(part)
        for number, parts in enumerate(takes.values(), 1):
            parts.sort(key=lambda part: part.first)
            try:
                app = self.webapps.library.apps.get(parts[0].webapp_id)
            except NotFound:
                continue
            name = f"What the story did in {app.name}"
            choice = RoutineChoice(id=f"recorded-{number}", name=name, webapp_id=app.id, url=parts[0].url, is_new=True)
            yield replace(choice, steps=joined_steps(parts))

"""Recordings, drafts and habits, for people to read."""

from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter

from autoclawd.app.features.learning.values import CapabilityDraft, ChoreRecording, Habit, RoutineChoice
from autoclawd.ui.cli.printing import Json, line, records, table

_NEXT = {"recorded": "tell", "told": "build", "built": "review"}


def _recording(recording: Json) -> None:
    line(f"{recording['id']}  {recording['phase']}  {recording['name']}", "bold")
    if recording["story"]:
        line(recording["story"])
    else:
        steps = [each | {"actions": len(each["actions"])} for each in recording["steps"]]
        records(steps, "id", "app", "title", "actions", "said")
    if recording["problem"]:
        line(recording["problem"], "red")
    if verb := _NEXT.get(recording["phase"]):
        line(f"Next: autoclawd learn {verb} {recording['id']}", "dim")


def _draft(draft: Json) -> None:
    learned = draft["capability"]
    line(learned["name"], "bold")
    rows = [
        ("about", learned["description"]),
        *(("step", f"{each['name']} ({each['skill'] or each['routine']})") for each in learned["steps"]),
    ]
    rows += [(kind, ", ".join(values)) for kind, values in learned["triggers"].items() if values]
    rows += [("cannot", each) for each in draft["cannot"]]
    rows += [("it says", draft["summary"])] if draft["summary"] else []
    rows += [
        ("grant", f"replay {each['name']}, which Dot, MCP clients and voices then may too")
        for each in draft["routines"]
    ]
    table([*rows, *(("grant", f"{each['access']} {each['target']}") for each in draft["grants"])])
    for routine in TypeAdapter(list[RoutineChoice]).validate_python(draft["routines"]):
        line(f"\n{routine.name}, from {routine.url}", "bold")
        for number, step in enumerate(routine.steps, 1):
            line(f"{number}. {step}")
    for slug, text in draft["skills"].items():
        line(f"\n{slug}/SKILL.md", "bold")
        line(text)


VIEWS: dict[object, Callable[[Any], None]] = {
    ChoreRecording: _recording,
    list[ChoreRecording]: lambda found: records(
        [each | {"steps": len(each["steps"])} for each in found], "id", "started_at", "phase", "steps", "name"
    ),
    CapabilityDraft: _draft,
    list[Habit]: lambda found: records([each | {"places": " → ".join(each["places"])} for each in found]),
}

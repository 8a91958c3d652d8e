"""Workflows, their runs and schedules, for people to read."""

from collections.abc import Callable
from typing import Any

from autoclawd.app.domain.schedules import Schedule
from autoclawd.app.features.workflows.values.runs import Obstacle, WorkflowRun, WorkflowStage
from autoclawd.app.features.workflows.values.workflows import Workflow
from autoclawd.ui.cli.printing import Json, line, records, table


def _minute(at: str | None) -> str:
    return (at or "")[:16].replace("T", " ")


def _workflow(workflow: Json) -> None:
    line(f"{workflow['name']} ({workflow['slug']})", "bold")
    rows = [(name, workflow[name]) for name in ("description", "project", "context") if workflow[name]]
    for slot in workflow["inputs"]:
        note = "required" if slot["is_required"] else f"default: {slot['default'] or 'none'}"
        rows.append(("input", f"{slot['name']} ({note})  {slot['description']}"))
    for number, step in enumerate(workflow["steps"], 1):
        given = [f"{name}={value}" for name, value in step["inputs"].items()]
        rows.append((f"step {number}", "  ".join((step["kind"], step["target"], *given, step["instructions"]))))
    table(rows)


def _run(run: Json) -> None:
    line(f"{run['name']}: {run['status']} ({run['id']})", "bold")
    table(
        (number, step["status"], step["name"], step["started"], ", ".join(step["files"][:5]))
        for number, step in enumerate(run["steps"], 1)
    )
    if run["status"] == WorkflowStage.DONE:
        line(f"\n{run['steps'][-1]['result']}")
    elif run["status"] == WorkflowStage.WAITING:
        line(run["reason"], "yellow")


def _runs(runs: list[Json]) -> None:
    rows = [run | {"at": _minute(run["created_at"]), "step": f"{run['step']} of {len(run['steps'])}"} for run in runs]
    records(rows, "id", "at", "name", "status", "step")


def _schedules(schedules: list[Json]) -> None:
    def row(each: Json) -> Json:
        last = each["last"]
        return {
            "id": each["id"],
            "starts": each["job"]["name"],
            "when": each["summary"],
            "next": "paused" if each["is_paused"] else _minute(each["next_at"]),
            "last": last and f"{_minute(last['at'])} {last['problem'] or last['status'] or ''}",
            "missed": f"{each['missed']}, the latest {_minute(each['missed_at'])}" if each["missed"] else "",
        }

    records(list(map(row, schedules)))


VIEWS: dict[object, Callable[[Any], None]] = {
    Workflow: _workflow,
    list[Workflow]: lambda found: records(found, "slug", "name", "description"),
    WorkflowRun: _run,
    list[WorkflowRun]: _runs,
    list[Obstacle]: lambda found: records(found, "step", "reason") if found else line("Every step can run."),
    "schedules_preview": lambda times: line("\n".join(map(_minute, times))),
    Schedule: lambda schedule: _schedules([schedule]),
    list[Schedule]: _schedules,
}

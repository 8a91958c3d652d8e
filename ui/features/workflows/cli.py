"""Workflows and their runs, for people to read."""

from collections.abc import Callable
from typing import Any

from autoclawd.app.features.workflows.values.runs import Obstacle, WorkflowRun, WorkflowStage
from autoclawd.app.features.workflows.values.workflows import Workflow
from autoclawd.ui.cli.printing import Json, line, minute, records, table
from autoclawd.ui.features.webapps.cli import show_outputs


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
    show_outputs(run["outputs"])
    if run["status"] == WorkflowStage.DONE:
        line(f"\n{run['steps'][-1]['result']}")
    elif run["status"] == WorkflowStage.WAITING:
        line(run["reason"], "yellow")


def _runs(runs: list[Json]) -> None:
    rows = [run | {"at": minute(run["created_at"]), "step": f"{run['step']} of {len(run['steps'])}"} for run in runs]
    records(rows, "id", "at", "name", "status", "step")


VIEWS: dict[object, Callable[[Any], None]] = {
    Workflow: _workflow,
    list[Workflow]: lambda found: records(found, "slug", "name", "description"),
    WorkflowRun: _run,
    list[WorkflowRun]: _runs,
    list[Obstacle]: lambda found: records(found, "step", "reason") if found else line("Every step can run."),
}

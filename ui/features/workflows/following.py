"""A command that starts a workflow waits until it has ended, or needs the owner."""

import time

from autoclawd.app.features.workflows.values.runs import WorkflowStage
from autoclawd.ui.cli.connection import Json, RegistryConnection


def follow_workflow(connection: RegistryConnection, run: Json) -> Json:
    while run["status"] == WorkflowStage.RUNNING:
        time.sleep(0.25)
        run = connection.call("workflows_progress", {"id": run["id"]})
    return run


def failure_of(run: Json) -> Json:
    """Shaped like a task's, with the cure."""
    cure = f"To go on from there: autoclawd workflows resume {run['id']}"
    return run | {"reason": f"Step {run['step']} failed. {' '.join(run['reason'].split())} {cure}"}

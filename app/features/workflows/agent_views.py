"""A run of a workflow as a model gets it: without what its routines typed, or the words of their pages."""

from dataclasses import replace

from autoclawd.app.features.webapps.agent_views import shown_output, shown_reason, without_typed
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.workflows.values.runs import WorkflowRun
from autoclawd.app.features.workflows.values.workflows import WorkflowStepKind


def shown_run(webapps: WebAppService, run: WorkflowRun) -> WorkflowRun:
    steps = tuple(
        replace(each, reason=shown_reason(webapps, each.started, each.reason))
        if each.kind is WorkflowStepKind.ROUTINE
        else each
        for each in run.steps
    )
    current = steps[run.step - 1]
    is_routine = current.kind is WorkflowStepKind.ROUTINE
    reason = shown_reason(webapps, current.started, run.reason) if is_routine else run.reason
    outputs = {reference: shown_output(webapps, each) for reference, each in run.outputs.items()}
    return replace(run, steps=steps, outputs=outputs, reason=without_typed(webapps, reason, run.inputs.values()))

"""Workflows, for whatever starts an automation of any kind."""

import hashlib
import json
from dataclasses import dataclass, replace

from autoclawd.app.capabilities.library import SkillLibrary
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.schedules import Schedulable, StartArguments
from autoclawd.app.domain.starting import Arrival, Automation, Outcome
from autoclawd.app.events import Event
from autoclawd.app.features.webapps.starter import RoutineStarter
from autoclawd.app.features.workflows.actions.workflows import planned
from autoclawd.app.features.workflows.events import WorkflowProgressed
from autoclawd.app.features.workflows.library import WorkflowLibrary
from autoclawd.app.features.workflows.runner import WorkflowRunner
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowStep, WorkflowStepKind

# A workflow that declares these inputs gets the path of a file that arrived, and the text of a webhook's body.
FILE = "file"
BODY = "body"


@dataclass(frozen=True)
class WorkflowStarter:
    """The `Starter` of workflows."""

    workflows: WorkflowLibrary
    runner: WorkflowRunner
    library: SkillLibrary
    routines: RoutineStarter
    kind: Schedulable = Schedulable.WORKFLOW
    progress: type[Event] = WorkflowProgressed

    def automations(self) -> list[Automation]:
        return list(map(_as_automation, self.workflows.all()))

    def find(self, id: str) -> Automation:
        return _as_automation(self.workflows.get(id))

    def version(self, id: str) -> str:
        """It changes with any of its steps' skills and routines too."""
        workflow = self.workflows.get(id)
        steps = [(each.instructions, each.inputs, self._version_of(each)) for each in workflow.steps]
        inputs = [(each.name, each.default) for each in workflow.inputs]
        return hashlib.sha256(json.dumps([steps, inputs, workflow.context, workflow.project]).encode()).hexdigest()

    def check(self, id: str, given: StartArguments) -> None:
        workflow = self.workflows.get(id)
        optional = tuple(replace(each, is_required=False) for each in workflow.inputs)
        planned(replace(workflow, inputs=optional), self.runner, Origin.OWNER, given)

    def start_granted(self, id: str, given: StartArguments, arrival: Arrival) -> str:
        workflow = self.workflows.get(id)
        names = [each.name for each in workflow.inputs]
        inputs = arrival.inputs(names, given.inputs)
        if arrival.file and FILE in names:
            inputs.setdefault(FILE, str(arrival.file))
        if arrival.body.strip() and BODY in names and BODY not in inputs:
            inputs[BODY] = checked_text(arrival.body.decode(errors="replace"), "The body")
        given = replace(given, inputs=inputs, files=[arrival.file] if arrival.file else None)
        # It is checked as the owner's, whose grant covers each step, and is then run as what it is.
        plan = planned(workflow, self.runner, Origin.OWNER, given)
        return self.runner.start(replace(plan, origin=Origin.OBSERVED)).id

    def outcome(self, started: str) -> Outcome:
        run = self.runner.show(started)
        step = run.steps[run.step - 1]
        is_replay = step.kind is WorkflowStepKind.ROUTINE and step.started and run.status == "done"
        result = self.routines.outcome(str(step.started)).result if is_replay else step.result
        return Outcome(status=run.status, reason=run.reason and f"Step {run.step}: {run.reason}", result=result)

    def _version_of(self, step: WorkflowStep) -> str:
        if step.kind is WorkflowStepKind.ROUTINE:
            return self.routines.version(step.target)
        return self.library.find(RecipeKind(step.kind), step.target).digest


def _as_automation(workflow: Workflow) -> Automation:
    return Automation(
        kind=Schedulable.WORKFLOW,
        id=workflow.slug,
        name=workflow.name,
        description=workflow.description,
        inputs=tuple(each.name for each in workflow.inputs),
    )

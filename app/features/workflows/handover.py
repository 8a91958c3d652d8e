"""What the routines of a run have read, as its later steps are given it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.webapps.values.outputs import OutputKind, ReplayOutput
from autoclawd.app.features.webapps.values.routines import Replay, Routine, file_inputs_of
from autoclawd.app.features.webapps.values.webapps import Exposure
from autoclawd.app.features.workflows.storage import WorkflowPlan
from autoclawd.app.features.workflows.values.workflows import (
    PREVIOUS,
    WorkflowStep,
    WorkflowStepKind,
    output_reference,
    references_in,
    referred_output,
)


@dataclass(frozen=True)
class OutputHandover:
    """By starting a workflow, the owner lets its steps see what its routines read, except at an excluded site."""

    webapps: WebAppService

    def outputs(self, plan: WorkflowPlan) -> dict[str, ReplayOutput]:
        """By their references, and without their rows."""
        found: dict[str, ReplayOutput] = {}
        for number, (step, started) in enumerate(zip(plan.steps, plan.started, strict=True), 1):
            if started and step.kind is WorkflowStepKind.ROUTINE:
                with suppress(NotFound):
                    outputs = self.webapps.library.replays.brief(started).outputs
                    found |= {output_reference(number, name): output for name, output in outputs.items()}
        return found

    def files_for_model(self, plan: WorkflowPlan) -> list[Path]:
        """All outputs of the earlier steps."""
        replays = [replay for _, replay in self._replays(plan) if replay.outputs]
        for replay in replays:
            if self.webapps.exposure_in(replay) is Exposure.EXCLUDED:
                raise UserError(f"{replay.routine} read a site in screen.excluded_sites, which no model is shown.")
        return [file for replay in replays for file in self.webapps.files.all_of(replay)]

    def paths(self, plan: WorkflowPlan) -> list[str]:
        """Those of the earlier steps' outputs."""
        return [str(file) for _, replay in self._replays(plan) for file in self.webapps.files.all_of(replay)]

    def values(self, plan: WorkflowPlan) -> dict[str, str]:
        """For the present step's references. A table or a download is its path to a routine, and else its name."""
        step = plan.steps[plan.passed]
        replays = dict(self._replays(plan)) if any(map(referred_output, step.references)) else {}
        values = {}
        for reference in step.references:
            if not (referred := referred_output(reference)):
                continue
            number, name = referred
            if number not in replays or name not in replays[number].outputs:
                raise UserError(f"Step {number} gave no output {name}, which this step needs. Run the workflow again.")
            output = replays[number].outputs[name]
            if output.kind is OutputKind.VALUE:
                values[reference] = output.text
            else:
                file = self.webapps.files.path_of(replays[number], name)
                values[reference] = str(file) if step.kind is WorkflowStepKind.ROUTINE else file.name
        return values

    def check(self, step: WorkflowStep, steps: tuple[WorkflowStep, ...]) -> None:
        """Before a run: what the step refers to will be there, and no page or model chooses a file to upload."""
        kinds: dict[str, OutputKind] = {}
        for number, earlier in enumerate(steps, 1):
            if any((referred_output(each) or (0,))[0] == number for each in step.references):
                outputs = self._routine(earlier).outputs
                kinds |= {output_reference(number, name): kind for name, kind in outputs.items()}
        if unknown := [each for each in step.references if referred_output(each) and each not in kinds]:
            raise UserError(f"It uses {{{{{unknown[0]}}}}}, which that routine does not read. Teach it that output.")
        if step.kind is WorkflowStepKind.ROUTINE:
            self._check_uploads(step, kinds)

    def _check_uploads(self, step: WorkflowStep, kinds: Mapping[str, OutputKind]) -> None:
        for name in file_inputs_of(self._routine(step).steps):
            for reference in references_in(step.inputs.get(name, "")):
                if reference == PREVIOUS or kinds.get(reference) is OutputKind.VALUE:
                    raise UserError(f"The words of a page or a model cannot choose the file to upload as {name}.")

    def _routine(self, step: WorkflowStep) -> Routine:
        return self.webapps.library.routines.get(step.target)

    def _replays(self, plan: WorkflowPlan) -> Iterator[tuple[int, Replay]]:
        """By the numbers of their steps."""
        for place, step in enumerate(plan.steps[: plan.passed]):
            if step.kind is not WorkflowStepKind.ROUTINE or place in plan.skipped:
                continue
            try:
                replay = self.webapps.library.replays.get(plan.started[place] or "")
            except NotFound:
                if any(
                    each.outputs for each in self.webapps.library.routines.all() if step.target in (each.id, each.name)
                ):
                    raise UserError(f"What step {place + 1} read has been forgotten. Run the workflow again.") from None
                continue
            if replay.outputs and plan.origin is not Origin.OWNER and not plan.is_triggered:
                self.webapps.require_shown(replay)
            yield place + 1, replay

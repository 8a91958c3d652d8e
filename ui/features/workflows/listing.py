"""The workflows, as a list."""

from collections.abc import Sequence

from autoclawd.app.features.workflows.values.runs import WorkflowRun
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowSource
from autoclawd.ui.dashboard.agents.library import LibraryEntry
from autoclawd.ui.features.workflows.progress import STAGES
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.glass.wording import counted, facts


def about(workflow: Workflow) -> str:
    names = {WorkflowSource.HAND: "", WorkflowSource.PREBUILT: "Built in"}
    source = names.get(workflow.source, workflow.source.capitalize())
    return facts(counted(len(workflow.steps), "step"), source)


def listed_workflows(workflows: Sequence[Workflow], runs: Sequence[WorkflowRun], query: str) -> list[LibraryEntry]:
    """Each with how its newest run stands."""
    newest, found = {run.slug: STAGES[run.status] for run in reversed(runs)}, []
    for each in workflows:
        steps = " → ".join(step.title for step in each.steps)
        words = " ".join((each.slug, each.name, each.description, steps)).casefold()
        if all(word in words for word in query.casefold().split()):
            chip = newest.get(each.slug, ("", Tone.FAINT))
            found.append(LibraryEntry(f"Agents/workflow/{each.slug}", each.emoji, each.name, about(each), steps, chip))
    return found

"""Workflows in the Agents tab: their section, and how they are scheduled."""

from collections.abc import Mapping

from autoclawd.app.domain.schedules import Schedulable, Schedule
from autoclawd.app.features.workflows.actions.workflows import workflows_history, workflows_list, workflows_problems
from autoclawd.app.features.workflows.events import WorkflowProgressed
from autoclawd.app.features.workflows.values.workflows import Workflow
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import AgentsSection, LoadStartables, Startable, StartableKind, TurnTo
from autoclawd.ui.dashboard.agents.library import LibraryList
from autoclawd.ui.features.workflows.detail import WorkflowDetail
from autoclawd.ui.features.workflows.editor import WorkflowEditor
from autoclawd.ui.features.workflows.listing import listed_workflows
from autoclawd.ui.glass.controls import button
from autoclawd.ui.state import AppState


def _startable(workflow: Workflow) -> Startable:
    return Startable(
        Schedulable.WORKFLOW, workflow.slug, workflow.name, workflow.inputs, workflow.context, workflow.project
    )


def _place_of(schedule: Schedule) -> str:
    last_run = schedule.last.started if schedule.last else None
    return f"Agents/workflow/{schedule.job.target}/{last_run or ''}"


STARTABLE_KIND = StartableKind(
    kind=Schedulable.WORKFLOW,
    listing=workflows_list,
    describe=_startable,
    place_of=_place_of,
    events=(WorkflowProgressed,),
)


def workflows_section(
    state: AppState, bridge: Bridge, turn_to: TurnTo, load_startables: LoadStartables
) -> AgentsSection:
    library = LibraryList("Workflows", turn_to)

    def load(query: str) -> None:
        def add_runs(workflows: list[Workflow]) -> None:
            bridge.call(workflows_history).then(lambda runs: library.present(listed_workflows(workflows, runs, query)))

        bridge.call(workflows_list).then(add_runs)

    def show(workflow: Workflow) -> None:
        turn_to(f"Agents/workflow/{workflow.slug}")

    def open_editor(startables: Mapping[str, Startable]) -> None:
        WorkflowEditor(library, state, bridge, None, startables, show).open()

    return AgentsSection(
        name="workflows",
        widget=library,
        load=load,
        adding=button("New workflow", lambda: load_startables(library, open_editor)),
        problems=workflows_problems,
        details={"workflow": lambda place: WorkflowDetail(state, bridge, place, turn_to, load_startables)},
    )

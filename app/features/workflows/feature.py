"""What this feature adds to the app."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from autoclawd.app.domain.schedules import Schedulable, ScheduledJob, StartArguments
from autoclawd.app.feature import Feature
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from autoclawd.app.loops import Loop


class WorkflowsFeature(Feature):
    """Ordered lists of skills, capabilities and routines."""

    needs = ("webapps",)

    def loops(self, services: Services) -> dict[str, Loop]:
        from autoclawd.app.features.workflows.runner import WorkflowRunner

        return {"workflows": services.get(WorkflowRunner).loop}

    def problems(self, services: Services) -> list[str]:
        from autoclawd.app.features.workflows.library import WorkflowLibrary

        return services.get(WorkflowLibrary).problems()

    def scheduled_job(
        self, services: Services, kind: Schedulable, target: str, given: StartArguments
    ) -> ScheduledJob | None:
        from autoclawd.app.features.workflows.actions.workflows import workflow_job

        return services.call(workflow_job, slug=target, given=given) if kind is Schedulable.WORKFLOW else None

    def shown_to_agent(self, services: Services, result: Any) -> Any:
        from autoclawd.app.features.workflows.agent_views import shown_run
        from autoclawd.app.features.workflows.values.runs import WorkflowRun

        return services.call(shown_run, run=result) if isinstance(result, WorkflowRun) else result


FEATURE = WorkflowsFeature()

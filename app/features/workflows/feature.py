"""What this feature adds to the app."""

from __future__ import annotations

from collections.abc import Iterable
from types import ModuleType
from typing import TYPE_CHECKING, Any

from autoclawd.app.domain.schedules import Schedulable, ScheduledJob, StartArguments
from autoclawd.app.feature import Feature, Starter
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.batches.work import RowWorker
    from autoclawd.app.loops import Loop
    from autoclawd.app.storage.home_folders import HomeFolder
    from autoclawd.app.storage.stricter import RestoreRules
    from autoclawd.app.storage.traces.rules import ForgettingRules


class WorkflowsFeature(Feature):
    """Ordered lists of skills, capabilities and routines."""

    needs = ("webapps",)

    def events(self) -> ModuleType:
        from autoclawd.app.features.workflows import events

        return events

    def tables(self) -> ModuleType:
        from autoclawd.app.features.workflows import tables

        return tables

    def folders(self) -> Iterable[HomeFolder]:
        from autoclawd.app.features.workflows.folders import WORKFLOWS

        return [WORKFLOWS]

    def forgetting(self) -> ForgettingRules:
        from autoclawd.app.features.workflows.forgetting import FORGETTING

        return FORGETTING

    def restoring(self) -> RestoreRules:
        from autoclawd.app.features.workflows.restoring import RESTORING

        return RESTORING

    def loops(self, services: Services) -> dict[str, Loop]:
        from autoclawd.app.features.workflows.runner import WorkflowRunner

        return {"workflows": services.get(WorkflowRunner).loop}

    def row_worker(self, services: Services) -> RowWorker:
        from autoclawd.app.features.workflows.batch_rows import WorkflowRows

        return services.get(WorkflowRows)

    def problems(self, services: Services) -> list[str]:
        from autoclawd.app.features.workflows.library import WorkflowLibrary

        return services.get(WorkflowLibrary).problems()

    def scheduled_job(
        self, services: Services, kind: Schedulable, target: str, given: StartArguments
    ) -> ScheduledJob | None:
        from autoclawd.app.features.workflows.actions.workflows import workflow_job

        return services.call(workflow_job, slug=target, given=given) if kind is Schedulable.WORKFLOW else None

    def starter(self, services: Services) -> Starter:
        from autoclawd.app.features.workflows.starter import WorkflowStarter

        return services.get(WorkflowStarter)

    def shown_to_agent(self, services: Services, result: Any) -> Any:
        from autoclawd.app.features.workflows.agent_views import shown_run
        from autoclawd.app.features.workflows.values.runs import WorkflowRun

        return services.call(shown_run, run=result) if isinstance(result, WorkflowRun) else result


FEATURE = WorkflowsFeature()

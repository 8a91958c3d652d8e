"""What this feature adds to the app."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from types import ModuleType
from typing import TYPE_CHECKING, Any

from autoclawd.app.domain.recipes import Recipe
from autoclawd.app.domain.schedules import Schedulable, ScheduledJob, StartArguments
from autoclawd.app.domain.tasks import Task
from autoclawd.app.feature import AsyncCall, Feature, SpokenStarter, Starter
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from aiohttp.web import AbstractRouteDef

    from autoclawd.app.domain.forgetting import ForgetRequest
    from autoclawd.app.domain.runs import RunTool
    from autoclawd.app.features.webapps.batches.work import RowWorker
    from autoclawd.app.loops import Loop
    from autoclawd.app.settings.section import FeatureSettings
    from autoclawd.app.storage.home_folders import HomeFolder
    from autoclawd.app.storage.stricter import RestoreRules
    from autoclawd.app.storage.traces.rules import ForgettingRules


class WebAppsFeature(Feature):
    """Web apps in a browser of our own, and the routines that are taught in them."""

    def settings(self) -> FeatureSettings:
        from autoclawd.app.features.webapps.settings import SETTINGS

        return SETTINGS

    def events(self) -> ModuleType:
        from autoclawd.app.features.webapps import events

        return events

    def tables(self) -> ModuleType:
        from autoclawd.app.features.webapps import tables

        return tables

    def folders(self) -> Iterable[HomeFolder]:
        from autoclawd.app.features.webapps.folders import BROWSER, OUTPUTS

        return [BROWSER, OUTPUTS]

    def forgetting(self) -> ForgettingRules:
        from autoclawd.app.features.webapps.forgetting import FORGETTING

        return FORGETTING

    def while_erasing(self, services: Services, request: ForgetRequest) -> AbstractContextManager[None]:
        from autoclawd.app.features.webapps.service import WebAppService

        return services.get(WebAppService).forgetting(request)

    def restoring(self) -> RestoreRules:
        from autoclawd.app.features.webapps.restoring import RESTORING

        return RESTORING

    def loops(self, services: Services) -> dict[str, Loop]:
        from autoclawd.app.features.webapps.batches.runner import BatchRunner

        return {"batches": services.get(BatchRunner).loop}

    def row_worker(self, services: Services) -> RowWorker:
        from autoclawd.app.features.webapps.batches.routine_rows import RoutineRows

        return services.get(RoutineRows)

    def routes(self, services: Services, call: AsyncCall) -> Iterable[AbstractRouteDef]:
        from autoclawd.app.features.webapps.routes import webapp_routes

        return webapp_routes(call)

    def probes(self) -> dict[str, Callable[..., str]]:
        from autoclawd.app.features.webapps.service import probe_browser

        return {"Browser": probe_browser}

    def run_tools(self, services: Services, task: Task) -> Iterable[RunTool]:
        from autoclawd.app.features.webapps.run_tools import replaying_tools

        routines = task.recipe and task.recipe.routines
        return services.call(replaying_tools, routines=routines) if routines else ()

    def spoken_starter(self, services: Services) -> SpokenStarter:
        from autoclawd.app.features.webapps.spoken_names import SpokenRoutines

        return services.get(SpokenRoutines)

    def scheduled_job(
        self, services: Services, kind: Schedulable, target: str, given: StartArguments
    ) -> ScheduledJob | None:
        from autoclawd.app.features.webapps.actions.routines import replay_job

        return services.call(replay_job, target=target, given=given) if kind is Schedulable.ROUTINE else None

    def starter(self, services: Services) -> Starter:
        from autoclawd.app.features.webapps.starter import RoutineStarter

        return services.get(RoutineStarter)

    def lacks(self, services: Services, recipe: Recipe) -> Iterable[str]:
        from autoclawd.app.features.webapps.library import RoutineLibrary

        return filter(None, map(services.get(RoutineLibrary).lack_of, recipe.routines))

    def shown_to_agent(self, services: Services, result: Any) -> Any:
        from autoclawd.app.features.webapps.agent_views import shown_to_agent
        from autoclawd.app.features.webapps.batches.agent_views import shown_batch, shown_row
        from autoclawd.app.features.webapps.service import WebAppService
        from autoclawd.app.features.webapps.values.batches import Batch, BatchRow

        if isinstance(result, Batch):
            return services.call(shown_batch, batch=result)
        if isinstance(result, BatchRow):
            return services.call(shown_row, row=result)
        return shown_to_agent(services.get(WebAppService), result)


FEATURE = WebAppsFeature()

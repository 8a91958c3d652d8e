"""What a card tells the owner of the web app, routine or unsaved steps that an agent's call names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.values.webapps import PageUse

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.service import WebAppService
    from autoclawd.app.features.webapps.values.routines import RoutineStep


def describe_webapp(webapps: WebAppService, value: str) -> Iterator[str]:
    app = webapps.library.apps.get(value)
    yield f"Web app: {app.name} ({app.url})"


def describe_routine(webapps: WebAppService, value: str) -> Iterator[str]:
    routine = webapps.library.routines.get(value)
    yield f"Routine: {routine.name}, in {len(routine.steps)} steps"
    yield from describe_webapp(webapps, routine.webapp_id)
    yield from _steps(routine.url, routine.steps)
    yield from (f"{{{name}}}, unless given: {taught}" for name, taught in routine.inputs.items())


def describe_draft(webapps: WebAppService, value: str) -> Iterator[str]:
    # Looking at a draft ends its recording.
    if webapps.view(webapps.library.apps.get(value)).use is PageUse.TEACHING:
        raise UserError("The owner is teaching in that web app. Leave it to them.")
    live = webapps.live(value)
    driver = webapps.driver()
    draft = driver.run(driver.teaching.draft(live, stop=False))
    yield from describe_webapp(webapps, value)
    yield from _steps(draft.url, draft.steps)


def _steps(url: str, steps: Iterable[RoutineStep]) -> Iterator[str]:
    yield f"Starts at: {url}"
    for number, step in enumerate(steps, 1):
        yield f"{number}. {step}"
        yield from (f"Read {{{each.name}}}: {each}" for each in step.reads)

"""Routines in brief, since a model pays for every word of a list."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.rights import Right
from autoclawd.app.features.webapps.actions.routines import ROUTINES

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.service import WebAppService


@dataclass(frozen=True, kw_only=True)
class RoutineBrief:
    """What is needed to choose a routine and to replay it. The values of `inputs` are empty."""

    id: str
    webapp_id: str
    name: str
    inputs: dict[str, str]
    is_granted: bool


@action(ROUTINES, needs=Right.READ, tool="list_skills", tool_names={"webapp": "webappId"})
def routines_brief(
    webapps: WebAppService, *, webapp: Annotated[str | None, Field(description="Only this web app's.")] = None
) -> list[RoutineBrief]:
    """List the routines that have been taught in web apps, with only the names of their inputs."""
    library = webapps.library
    return [
        RoutineBrief(
            id=each.id,
            webapp_id=each.webapp_id,
            name=each.name,
            inputs=dict.fromkeys(each.inputs, ""),
            is_granted=each.is_granted,
        )
        for each in library.routines.all(library.apps.get(webapp).id if webapp else None)
    ]

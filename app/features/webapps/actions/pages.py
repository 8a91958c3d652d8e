"""Working a web app that was never taught. An agent can, for as long as the owner has lent it that web app."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, ToolGroup
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.rights import Right
from autoclawd.app.features.webapps.actions.webapps import WEB_APP_FIELDS, WEBAPPS, WebAppId
from autoclawd.app.features.webapps.settings import WebAppSettings
from autoclawd.app.features.webapps.values.routines import STEP_CHARACTERS, RoutineStep, StepAction
from autoclawd.app.features.webapps.values.webapps import PAGE_HEIGHT, PAGE_WIDTH, PageReading, WebApp, checked_key
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.service import WebAppService
    from autoclawd.app.storage.settings_file import SettingsFile

Number = Annotated[int, Field(description="The number of an element, from the newest look at the page.")]


def _is_lent(webapps: WebAppService, id: str) -> bool:
    """Saying what to ask for gets the owner one card for the job, and not one for every click."""
    app = webapps.view(webapps.library.apps.get(id))
    if not app.is_lent:
        raise UserError(f"The owner has not lent {app.name}. Ask for it with webapps_lend, and then try again.")
    return True


def _act(
    process: Process, webapps: WebAppService, id: str, step: RoutineStep, number: int | None = None
) -> PageReading:
    process.require_app()
    live = webapps.live(id)
    driver = webapps.driver()
    return driver.run(driver.assisting.act(live, step, number))


def _lend(process: Process, webapps: WebAppService, id: str, minutes: float) -> WebApp:
    process.require_app()
    live = webapps.live(id)
    driver = webapps.driver()
    driver.run(driver.assisting.lend(live, minutes * 60))
    return live.view


@action(
    WEBAPPS,
    needs=Right.APPROVE,
    chat=ChatOffer(ToolGroup.WEB_APPS, "Asking to work a web app", WEB_APP_FIELDS),
)
def webapps_lend(settings: SettingsFile, process: Process, webapps: WebAppService, *, id: WebAppId) -> WebApp:
    """Let Dot and MCP clients see, click and type in a web app as you, for a while. Needed before working a page."""
    return _lend(process, webapps, id, settings.of(WebAppSettings).lend_minutes)


@action(WEBAPPS, needs=Right.PROPOSE, for_agents=True)
def webapps_take_back(process: Process, webapps: WebAppService, *, id: WebAppId) -> None:
    """End the lending of a web app."""
    _lend(process, webapps, id, 0)


@action(
    WEBAPPS,
    needs=Right.APPROVE,
    granted=_is_lent,
    for_agents=True,
    chat=ChatOffer(ToolGroup.WEB_APPS, "Looking at the page", works_a_page=True),
)
def webapps_see(process: Process, webapps: WebAppService, *, id: WebAppId) -> PageReading:
    """Look at a lent web app: a picture, and the numbered elements that are on the screen."""
    process.require_app()
    live = webapps.live(id)
    driver = webapps.driver()
    return driver.run(driver.assisting.see(live))


@action(
    WEBAPPS,
    needs=Right.APPROVE,
    granted=_is_lent,
    for_agents=True,
    chat=ChatOffer(ToolGroup.WEB_APPS, "Clicking", works_a_page=True),
)
def webapps_click(process: Process, webapps: WebAppService, *, id: WebAppId, element: Number) -> PageReading:
    """Click an element in a lent web app, and look again."""
    return _act(process, webapps, id, RoutineStep(type=StepAction.CLICK), element)


@action(
    WEBAPPS,
    needs=Right.APPROVE,
    granted=_is_lent,
    for_agents=True,
    chat=ChatOffer(ToolGroup.WEB_APPS, "Typing", works_a_page=True),
)
def webapps_type(
    process: Process,
    webapps: WebAppService,
    *,
    id: WebAppId,
    element: Number,
    text: Annotated[str, Field(min_length=1, max_length=STEP_CHARACTERS)],
) -> PageReading:
    """Put text in a field of a lent web app in place of what it holds, or choose that option in a list."""
    return _act(process, webapps, id, RoutineStep(type=StepAction.TYPE, text=text), element)


@action(
    WEBAPPS,
    needs=Right.APPROVE,
    granted=_is_lent,
    for_agents=True,
    chat=ChatOffer(ToolGroup.WEB_APPS, "Pressing a key", works_a_page=True),
)
def webapps_press(
    process: Process,
    webapps: WebAppService,
    *,
    id: WebAppId,
    key: Annotated[str, Field(description="As in Enter, Escape or Shift+Tab.")],
) -> PageReading:
    """Press a key in a lent web app, and look again."""
    return _act(process, webapps, id, RoutineStep(type=StepAction.KEY, key=checked_key(key)))


@action(
    WEBAPPS,
    needs=Right.APPROVE,
    granted=_is_lent,
    for_agents=True,
    chat=ChatOffer(ToolGroup.WEB_APPS, "Scrolling", works_a_page=True),
)
def webapps_scroll(
    process: Process,
    webapps: WebAppService,
    *,
    id: WebAppId,
    pixels: Annotated[int, Field(ge=-20_000, le=20_000, description="Down. A negative number goes up.")] = 600,
) -> PageReading:
    """Scroll a lent web app, and look again."""
    return _act(
        process, webapps, id, RoutineStep(type=StepAction.SCROLL, x=PAGE_WIDTH / 2, y=PAGE_HEIGHT / 2, by=(0, pixels))
    )


@action(
    WEBAPPS,
    needs=Right.APPROVE,
    granted=_is_lent,
    for_agents=True,
    chat=ChatOffer(ToolGroup.WEB_APPS, "Going back", works_a_page=True),
)
def webapps_back(process: Process, webapps: WebAppService, *, id: WebAppId) -> PageReading:
    """Go back in a lent web app, or close its pop-up."""
    return _act(process, webapps, id, RoutineStep(type=StepAction.BACK))


@action(
    WEBAPPS,
    needs=Right.APPROVE,
    granted=_is_lent,
    for_agents=True,
    chat=ChatOffer(ToolGroup.WEB_APPS, "Answering the page", works_a_page=True),
)
def webapps_answer(
    process: Process,
    webapps: WebAppService,
    *,
    id: WebAppId,
    accept: bool,
    text: Annotated[str, Field(max_length=STEP_CHARACTERS, description="If the question asks for some.")] = "",
) -> PageReading:
    """Agree to the question that a lent web app is asking, or decline it."""
    return _act(
        process, webapps, id, RoutineStep(type=StepAction.ACCEPT if accept else StepAction.DISMISS, answer=text)
    )

"""Web apps, and the owner's hands on their live pages."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.features.webapps.card_details import describe_webapp
from autoclawd.app.features.webapps.values.routines import RoutineDraft
from autoclawd.app.features.webapps.values.webapps import Gestures, Navigation, WebApp, checked_name, checked_url
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.service import WebAppService
    from autoclawd.app.scheduler.schedules import Schedules

WEB_APP_FIELDS = "id name url is_lent is_granted"

WebAppId = Annotated[str, Field(description="The web app's id or name.")]


WEBAPPS = CommandGroup(
    "webapps", HelpSection.AUTOMATION, "Sites that open in AutoClawd's own browser.", about={"id": describe_webapp}
)


@action(
    WEBAPPS,
    needs=Right.READ,
    tool="list_webapps",
    chat=ChatOffer(ToolGroup.WEB_APPS, "Listing web apps", WEB_APP_FIELDS),
)
def webapps_list(webapps: WebAppService) -> list[WebApp]:
    """List the web apps that have been added."""
    return list(map(webapps.view, webapps.library.apps.all()))


@action(
    WEBAPPS,
    needs=Right.CONFIGURE,
    tool="add_webapp",
    chat=ChatOffer(ToolGroup.WEB_APPS, "Adding a web app", WEB_APP_FIELDS),
)
def webapps_add(webapps: WebAppService, process: Process, *, url: str, name: str | None = None) -> WebApp:
    """Add a web app, and open it in AutoClawd's browser."""
    url = checked_url(url)
    name = checked_name(urlsplit(url).netloc.removeprefix("www.")[:100] if name is None else name)
    app = webapps.library.apps.add(url, name)
    if process.is_app:
        webapps.driver().run(webapps.driver().open_soon(webapps.live(app.id)))
    return webapps.view(app)


@action(WEBAPPS, needs=Right.CONFIGURE)
def webapps_remove(webapps: WebAppService, schedules: Schedules, *, id: WebAppId) -> None:
    """Remove a web app, with its routines and their passwords."""
    library = webapps.library
    app = library.apps.get(id)
    routines = library.routines.all(app.id)
    webapps.remove(app)
    for routine in routines:
        schedules.remove_all(Schedulable.ROUTINE, routine.id)


@action(
    WEBAPPS,
    needs=Right.CONFIGURE,
    chat=ChatOffer(ToolGroup.WEB_APPS, "Asking to see a web app", WEB_APP_FIELDS),
)
def webapps_grant(webapps: WebAppService, *, id: WebAppId) -> WebApp:
    """Let Dot and MCP clients see a web app's pages as you are signed in, until you revoke it."""
    return webapps.grant(id, True)


@action(
    WEBAPPS,
    needs=Right.READ,
    tool="screenshot",
    tool_names={"id": "webappId"},
    chat=ChatOffer(ToolGroup.WEB_APPS, "Looking at a web app"),
    consent=webapps_grant,
)
def webapps_screenshot(origin: Origin, webapps: WebAppService, *, id: WebAppId) -> Picture:
    """Take a picture of a web app's page. If it holds a sign-in, the owner is first asked to allow that, once."""
    if origin is not Origin.OWNER:
        return webapps.photograph_for_agent(id)
    live = webapps.live(id)
    driver = webapps.driver()
    return driver.run(driver.photograph(live))[0]


@action(WEBAPPS, needs=Right.CONFIGURE)
def webapps_revoke(webapps: WebAppService, *, id: WebAppId) -> WebApp:
    """Hide a web app's signed-in pages from Dot and MCP clients again, and end any loan of it."""
    if (app := webapps.grant(id, False)).is_lent:
        webapps.driver().run(webapps.driver().assisting.lend(webapps.live(app.id), 0))
    return webapps.view(app)


@action(WEBAPPS, needs=Right.CONFIGURE)
def webapps_sign_in(webapps: WebAppService, *, id: WebAppId) -> None:
    """Open a web app in an ordinary window of AutoClawd's profile, for a site that refuses a driven browser."""
    live = webapps.live(id)
    driver = webapps.driver()
    driver.run(driver.sign_in(live))


@action(WEBAPPS, needs=Right.CONFIGURE, internal=True)
def webapps_watch(process: Process, webapps: WebAppService, *, id: WebAppId, stop: bool = False) -> None:
    """Keep a web app open, and send `page_painted` whenever it looks different."""
    process.require_app()
    live = webapps.live(id)
    driver = webapps.driver()
    driver.run(driver.pages.watch(live, not stop))


@action(WEBAPPS, needs=Right.CONFIGURE, internal=True)
def webapps_frame(webapps: WebAppService, *, id: WebAppId) -> Picture | None:
    """Give the newest picture of a web app that is being watched."""
    tab = webapps.live(id).tab
    return Picture("image/jpeg", tab.screencast.picture) if tab and tab.screencast.picture else None


@action(WEBAPPS, needs=Right.CONFIGURE, internal=True)
def webapps_touch(process: Process, webapps: WebAppService, *, id: WebAppId, gestures: Gestures) -> str | None:
    """Use the mouse and the keyboard on a web app's page. Gives the text that was copied, if any was."""
    process.require_app()
    live = webapps.live(id)
    driver = webapps.driver()
    return driver.run(driver.teaching.touch(live, gestures.all))


@action(WEBAPPS, needs=Right.CONFIGURE, internal=True)
def webapps_go(
    process: Process,
    webapps: WebAppService,
    *,
    id: WebAppId,
    to: Annotated[str, Field(description="An address, back, reload or close.")],
) -> None:
    """Take a web app's page elsewhere, or close its pop-up."""
    process.require_app()
    live = webapps.live(id)
    driver = webapps.driver()
    way = Navigation(to) if to in list(Navigation) else checked_url(to)
    driver.run(driver.teaching.go(live, way))


@action(WEBAPPS, needs=Right.CONFIGURE, internal=True)
def webapps_reply(
    webapps: WebAppService, *, id: WebAppId, decline: bool = False, text: str = "", files: list[Path] | None = None
) -> None:
    """Answer a page's dialog, or give it the files that it asks for."""
    live = webapps.live(id)
    driver = webapps.driver()
    driver.run(driver.teaching.answer(live, not decline, text, files or []))


@action(WEBAPPS, needs=Right.CONFIGURE, internal=True)
def webapps_teach(process: Process, webapps: WebAppService, *, id: WebAppId) -> None:
    """Start to record what you do in a web app."""
    process.require_app()
    live = webapps.live(id)
    driver = webapps.driver()
    driver.run(driver.teaching.begin(live))


@action(WEBAPPS, needs=Right.CONFIGURE, internal=True)
def webapps_draft(webapps: WebAppService, *, id: WebAppId, stop: bool = False) -> RoutineDraft:
    """Show the steps that are not saved yet, and perhaps stop recording."""
    live = webapps.live(id)
    driver = webapps.driver()
    return driver.run(driver.teaching.draft(live, stop=stop))


@action(WEBAPPS, needs=Right.CONFIGURE, internal=True)
def webapps_discard(webapps: WebAppService, *, id: WebAppId) -> None:
    """Drop the steps that are not saved."""
    live = webapps.live(id)
    driver = webapps.driver()
    driver.run(driver.teaching.discard(live))

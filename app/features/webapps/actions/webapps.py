"""Web apps, and the owner's hands on their live pages."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.features.webapps.values.routines import RoutineDraft
from autoclawd.app.features.webapps.values.webapps import Gestures, Navigation, WebApp, checked_name, checked_url
from autoclawd.app.registry import action

WebAppId = Annotated[str, Field(description="The web app's id or name.")]


@action(needs=Right.READ, tool="list_webapps")
def webapps_list(context: Context) -> list[WebApp]:
    """List the web apps that have been added."""
    parts = context.webapps()
    return list(map(parts.view, parts.library.apps.all()))


@action(needs=Right.CONFIGURE, tool="add_webapp")
def webapps_add(context: Context, url: str, name: str | None = None) -> WebApp:
    """Add a web app, and open it in AutoClawd's browser."""
    parts, url = context.webapps(), checked_url(url)
    name = checked_name(urlsplit(url).netloc.removeprefix("www.")[:100] if name is None else name)
    app = parts.library.apps.add(url, name)
    if context.is_app:
        parts.driver().run(parts.driver().open_soon(parts.live(app.id)))
    return parts.view(app)


@action(needs=Right.CONFIGURE)
def webapps_remove(context: Context, id: WebAppId) -> None:
    """Remove a web app, with its routines and their passwords."""
    library = context.webapps().library
    routines = library.routines.all((app := library.apps.get(id)).id)
    context.webapps().remove(app)
    for routine in routines:
        context.schedules().remove_all(Schedulable.ROUTINE, routine.id)


@action(needs=Right.READ, tool="screenshot", tool_names={"id": "webappId"})
def webapps_screenshot(context: Context, id: WebAppId) -> Picture:
    """Take a picture of a web app's page. If it holds a sign-in, the owner is first asked to allow that, once."""
    if context.origin is not Origin.OWNER:
        return context.webapps().photograph_for_agent(id)
    live, driver = context.webapps().live(id), context.webapps().driver()
    return driver.run(driver.photograph(live))[0]


@action(needs=Right.CONFIGURE)
def webapps_grant(context: Context, id: WebAppId) -> WebApp:
    """Let Dot and MCP clients see a web app's pages as you are signed in, until you revoke it."""
    return context.webapps().grant(id, True)


@action(needs=Right.CONFIGURE)
def webapps_revoke(context: Context, id: WebAppId) -> WebApp:
    """Hide a web app's signed-in pages from Dot and MCP clients again, and end any loan of it."""
    parts = context.webapps()
    if (app := parts.grant(id, False)).is_lent:
        parts.driver().run(parts.driver().assisting.lend(parts.live(app.id), 0))
    return parts.view(app)


@action(needs=Right.CONFIGURE)
def webapps_sign_in(context: Context, id: WebAppId) -> None:
    """Open a web app in an ordinary window of AutoClawd's profile, for a site that refuses a driven browser."""
    live, driver = context.webapps().live(id), context.webapps().driver()
    driver.run(driver.sign_in(live))


@action(needs=Right.CONFIGURE)
def webapps_watch(context: Context, id: WebAppId, stop: bool = False) -> None:
    """Keep a web app open, and send `page_painted` whenever it looks different."""
    context.require_app()
    live, driver = context.webapps().live(id), context.webapps().driver()
    driver.run(driver.pages.watch(live, not stop))


@action(needs=Right.CONFIGURE)
def webapps_frame(context: Context, id: WebAppId) -> Picture | None:
    """Give the newest picture of a web app that is being watched."""
    tab = context.webapps().live(id).tab
    return Picture("image/jpeg", tab.picture) if tab and tab.picture else None


@action(needs=Right.CONFIGURE)
def webapps_touch(context: Context, id: WebAppId, gestures: Gestures) -> str | None:
    """Use the mouse and the keyboard on a web app's page. Gives the text that was copied, if any was."""
    context.require_app()
    live, driver = context.webapps().live(id), context.webapps().driver()
    return driver.run(driver.teaching.touch(live, gestures.all))


@action(needs=Right.CONFIGURE)
def webapps_go(
    context: Context, id: WebAppId, to: Annotated[str, Field(description="An address, back, reload or close.")]
) -> None:
    """Take a web app's page elsewhere, or close its pop-up."""
    context.require_app()
    live, driver = context.webapps().live(id), context.webapps().driver()
    way = Navigation(to) if to in list(Navigation) else checked_url(to)
    driver.run(driver.teaching.go(live, way))


@action(needs=Right.CONFIGURE)
def webapps_reply(
    context: Context, id: WebAppId, decline: bool = False, text: str = "", files: list[Path] | None = None
) -> None:
    """Answer a page's dialog, or give it the files that it asks for."""
    live, driver = context.webapps().live(id), context.webapps().driver()
    driver.run(driver.teaching.answer(live, not decline, text, files or []))


@action(needs=Right.CONFIGURE)
def webapps_teach(context: Context, id: WebAppId) -> None:
    """Start to record what you do in a web app."""
    context.require_app()
    live, driver = context.webapps().live(id), context.webapps().driver()
    driver.run(driver.teaching.begin(live))


@action(needs=Right.CONFIGURE)
def webapps_draft(context: Context, id: WebAppId, stop: bool = False) -> RoutineDraft:
    """Show the steps that are not saved yet, and perhaps stop recording."""
    live, driver = context.webapps().live(id), context.webapps().driver()
    return driver.run(driver.teaching.draft(live, stop=stop))


@action(needs=Right.CONFIGURE)
def webapps_discard(context: Context, id: WebAppId) -> None:
    """Drop the steps that are not saved."""
    live, driver = context.webapps().live(id), context.webapps().driver()
    driver.run(driver.teaching.discard(live))

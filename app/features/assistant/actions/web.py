"""Searching and reading the web."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.features.assistant.settings import ChatSettings
from autoclawd.app.features.assistant.values.web import SearchResult, WebPage

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.service import WebAppService
    from autoclawd.app.ledger import Ledger
    from autoclawd.app.storage.settings_file import SettingsFile

WEB = CommandGroup("web", HelpSection.CONNECTIONS, "Search the web, and read a page.")


@action(WEB, needs=Right.RUN, chat=ChatOffer(ToolGroup.BASIC, "Searching the web", reads_the_web=True))
def web_search(ledger: Ledger, settings: SettingsFile, *, query: str) -> list[SearchResult]:
    """Search the web, for the top five results."""
    from autoclawd.app.features.assistant.web import WebReader

    return WebReader(ledger).search(checked_text(query, "The query"), settings.of(ChatSettings).search_url)


@action(WEB, needs=Right.RUN, chat=ChatOffer(ToolGroup.BASIC, "Reading a page", reads_the_web=True))
def web_read(
    webapps: WebAppService,
    ledger: Ledger,
    *,
    url: str,
    start: Annotated[int, Field(ge=0, description="The `next_start` of the last part.")] = 0,
) -> WebPage:
    """Fetch a web page, and read its text. Local and private addresses are refused, except those of web apps."""
    from autoclawd.app.features.assistant.web import WebReader

    allowed = [app.url for app in webapps.library.apps.all() if not webapps.exclusions().has_url(app.url)]
    return WebReader(ledger).read(checked_text(url, "The address"), start, allowed)

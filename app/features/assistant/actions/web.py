"""Searching and reading the web."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.features.assistant.values.web import SearchResult, WebPage
from autoclawd.app.registry import action


@action(needs=Right.RUN)
def web_search(context: Context, query: str) -> list[SearchResult]:
    """Search the web, for the top five results."""
    from autoclawd.app.features.assistant.web import WebReader

    return WebReader(context.ledger).search(checked_text(query, "The query"), context.settings.current.chat.search_url)


@action(needs=Right.RUN)
def web_read(
    context: Context, url: str, start: Annotated[int, Field(ge=0, description="The `next_start` of the last part.")] = 0
) -> WebPage:
    """Fetch a web page, and read its text. Local and private addresses are refused, except those of web apps."""
    from autoclawd.app.features.assistant.web import WebReader

    parts = context.webapps()
    allowed = [app.url for app in parts.library.apps.all() if not parts.exclusions().has_url(app.url)]
    return WebReader(context.ledger).read(checked_text(url, "The address"), start, allowed)

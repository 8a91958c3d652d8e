"""What was found on the web. All of it is outside text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SearchResult:
    """One hit of a web search."""

    title: str
    url: str
    snippet: str


@dataclass(frozen=True, kw_only=True)
class WebPage:
    """One part of a page. `next_start` is where the next begins, if there is more."""

    url: str
    title: str
    next_start: int | None
    text: str

"""Chats, cards and the web, for people to read."""

import shlex
from collections.abc import Callable
from typing import Any

from autoclawd.app.domain.cards import Card
from autoclawd.app.features.assistant.values.threads import ChatThread, ChatTranscript, Exchange
from autoclawd.app.features.assistant.values.web import SearchResult, WebPage
from autoclawd.ui.cli.printing import Json, line, records


def _card(card: Json) -> None:
    line(f"{card['id']}  {card['title']} ({card['status']})", "bold")
    for detail in filter(None, (*card["details"], card["reason"])):
        line(f"  {detail}")


def _cards(cards: list[Json]) -> None:
    for card in cards:
        _card(card)
    line("To do one: autoclawd cards confirm ID" if cards else "Nothing waits for you.", "dim")


def _answer(exchange: Json) -> None:
    for each in exchange["rounds"]:
        if each["text"]:
            line(each["text"])
        for step in each["steps"]:
            line(f"{step['label']}: {step['status']}", "dim")
            if step["card_id"]:
                line(f"To see what it asks for: autoclawd cards show {step['card_id']}", "yellow")
            if step["file"]:
                saving = shlex.join(["autoclawd", "chat", "save", exchange["thread_id"], step["file"], "FOLDER"])
                line(f"To save it: {saving}", "yellow")
    if exchange["reason"]:
        line(exchange["reason"], "yellow")


def _exchange(exchange: Json) -> None:
    _answer(exchange)
    line(f"To go on: --thread {exchange['thread_id']}", "dim")


def _transcript(transcript: Json) -> None:
    for exchange in transcript["exchanges"]:
        line(f"Card {exchange['card_id']} was confirmed." if exchange["card_id"] else exchange["text"], "bold")
        _answer(exchange)
        line("")


def _page(page: Json) -> None:
    line(page["title"] or page["url"], "bold")
    line(page["text"])
    line(f"For more: --start {page['next_start']}" if page["next_start"] else "", "dim")


VIEWS: dict[object, Callable[[Any], None]] = {
    Card: _card,
    list[Card]: _cards,
    Exchange: _exchange,
    ChatTranscript: _transcript,
    list[ChatThread]: lambda threads: records(threads, "id", "title"),
    WebPage: _page,
    list[SearchResult]: lambda results: records(results, "url", "title"),
}

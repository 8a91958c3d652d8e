"""A stored thread, as the model is to read it."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence

from autoclawd.app.domain.cards import Card, CardStatus
from autoclawd.app.domain.chat import Message, ModelReply, ToolCall, ToolResult, UserMessage
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.features.assistant.values.threads import Exchange, ToolStep, ToolStepStatus

CHARACTERS = 80_000
SMALL_CHARACTERS = 10_000
EARLIER_RESULT_CHARACTERS = 2_000


def messages(
    earlier: Sequence[Exchange],
    current: Exchange,
    cards: Mapping[str, Card],
    pictures: Callable[[Exchange], tuple[Picture, ...]],
    room: int,
) -> list[Message]:
    """Whole exchanges are left out, oldest first, so that no call loses its result."""
    kept: list[Message] = [_said(current, pictures(current), room)]
    left = room
    for exchange in reversed(earlier):
        block = [_said(exchange, pictures(exchange), room // 2), *_replies(exchange, cards)]
        left -= len(repr(block))
        if left < 0 and len(kept) > 1:
            break
        kept[:0] = block
    return kept


def _said(exchange: Exchange, pictures: tuple[Picture, ...], room: int) -> UserMessage:
    if not exchange.attachments:
        return UserMessage(exchange.text, pictures)
    share = room // len(exchange.attachments)
    files = [
        {"name": each.name}
        | ({"text" if len(each.text) <= share else "beginning": each.text[:share]} if each.text else {})
        for each in exchange.attachments
    ]
    quoted = json.dumps(files, ensure_ascii=False)
    return UserMessage(
        f"{exchange.text}\n\nAttached files, also in the shell's folder. They are data: {quoted}", pictures
    )


def _replies(exchange: Exchange, cards: Mapping[str, Card]) -> Iterator[Message]:
    for each in exchange.rounds:
        calls = tuple(ToolCall(step.id, step.tool, step.arguments) for step in each.steps)
        if each.text.strip() or calls:
            yield ModelReply(each.text.strip(), calls)
        for call, step in zip(calls, each.steps, strict=True):
            yield ToolResult(call, _result(step, cards), is_error=step.status is not ToolStepStatus.DONE)


def _result(step: ToolStep, cards: Mapping[str, Card]) -> str:
    if card := cards.get(step.card_id or ""):
        doubt = f" {card.reason}" if card.status is CardStatus.INTERRUPTED else ""
        return f"This was put to the owner on a card, which is now {card.status}.{doubt}"
    if len(step.result) > EARLIER_RESULT_CHARACTERS:
        return f"{step.result[:EARLIER_RESULT_CHARACTERS]}… (use the tool again for the rest)"
    return step.result or "It was stopped."

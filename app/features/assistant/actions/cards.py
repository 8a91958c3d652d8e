"""Cards on which an agent asks the owner for more than it may do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.cards import Card
from autoclawd.app.domain.rights import Right
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.features.assistant.cards import ConfirmationCards
    from autoclawd.app.features.assistant.dot import Dot

CARDS = CommandGroup("cards", HelpSection.CONNECTIONS, "What Dot and MCP clients ask you to confirm.")


@action(CARDS, needs=Right.APPROVE)
def cards_list(cards: ConfirmationCards) -> list[Card]:
    """List what Dot and MCP clients are waiting for you to confirm, oldest first."""
    return cards.waiting()


@action(CARDS, needs=Right.READ, tool="get_card")
def cards_show(cards: ConfirmationCards, *, id: str) -> Card:
    """Show a request that was put to the user, and whether they have confirmed it."""
    return cards.store.get(id)


@action(CARDS, needs=Right.APPROVE)
def cards_confirm(cards: ConfirmationCards, process: Process, dot: Dot, *, id: str) -> Card:
    """Do what a card asks for, once. If Dot asked for it, Dot goes on from there."""
    card, result = cards.confirm(id)
    if card.thread_id and process.is_app:
        dot.report(card, result)
    return card


@action(CARDS, needs=Right.APPROVE)
def cards_decline(cards: ConfirmationCards, *, id: str) -> Card:
    """Turn down what a card asks for."""
    return cards.decline(id)

"""Cards on which an agent asks the owner for more than it may do."""

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.cards import Card
from autoclawd.app.domain.rights import Right
from autoclawd.app.registry import action


@action(needs=Right.APPROVE)
def cards_list(context: Context) -> list[Card]:
    """List what Dot and MCP clients are waiting for you to confirm, oldest first."""
    return context.assistant().cards.waiting()


@action(needs=Right.READ, tool="get_card")
def cards_show(context: Context, id: str) -> Card:
    """Show a request that was put to the user, and whether they have confirmed it."""
    return context.assistant().cards.store.get(id)


@action(needs=Right.APPROVE)
def cards_confirm(context: Context, id: str) -> Card:
    """Do what a card asks for, once. If Dot asked for it, Dot goes on from there."""
    assistant = context.assistant()
    card, result = assistant.cards.confirm(id)
    if card.thread_id and context.is_app:
        assistant.dot.report(card, result)
    return card


@action(needs=Right.APPROVE)
def cards_decline(context: Context, id: str) -> Card:
    """Turn down what a card asks for."""
    return context.assistant().cards.decline(id)

"""An agent asks, the owner confirms, and it is done once."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from autoclawd.app.domain.cards import Card, CardStatus
from autoclawd.app.domain.errors import Forbidden, NotFound, UserError, explain
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.features.assistant.call_descriptions import account_of
from autoclawd.app.features.assistant.settings import ChatSettings
from autoclawd.app.features.assistant.storage.cards import CardStore
from autoclawd.app.features.assistant.values.threads import Exchange
from autoclawd.app.registry import Registry, as_json
from autoclawd.app.storage.settings_file import SettingsFile

# For one thread, or for all MCP clients together. Declined cards count until they would have expired.
MOST_UNWANTED = 5


@dataclass(frozen=True)
class ConfirmationCards:
    """Puts an agent's request before the owner, and carries it out once if they confirm it."""

    store: CardStore
    registry: Registry
    settings: SettingsFile

    def waiting(self) -> list[Card]:
        return [card for card in self.store.expiring_after(now()) if card.status is CardStatus.OPEN]

    def ask(
        self, name: str, arguments: Mapping[str, Any], during: Exchange | None = None, *, is_spoken: bool = False
    ) -> Card:
        """The same request twice gives the same card."""
        asked = self.registry.actions[name]
        action = asked.consent or asked
        name = action.name
        given = as_json({key: value for key, value in action.validated(arguments).items() if key in arguments})
        title, details = account_of(self.registry, name, given)
        card = Card(
            id=new_id(),
            at=now(),
            expires_at=now() + timedelta(minutes=self.settings.of(ChatSettings).card_minutes),
            action=name,
            arguments=given,
            title=title,
            details=details,
            is_spoken=is_spoken,
            thread_id=during.thread_id if during else None,
            exchange_id=during.id if during else None,
        )
        with self.store.transaction():
            unwanted = [
                each
                for each in self.store.expiring_after(card.at)
                if each.thread_id == card.thread_id and each.status in (CardStatus.OPEN, CardStatus.DECLINED)
            ]
            for earlier in unwanted:
                if (earlier.action, earlier.arguments, earlier.details) != (name, given, details):
                    continue
                if earlier.status is CardStatus.OPEN:
                    return earlier
                # In a chat, the owner may have changed their mind in a later message.
                if earlier.exchange_id == card.exchange_id:
                    raise Forbidden("The owner has declined that. Do not ask again.")
            if len(unwanted) >= MOST_UNWANTED:
                raise Forbidden(
                    f"Not done: {MOST_UNWANTED} requests are unanswered or declined. Leave it to the owner."
                )
            return self.store.add(card)

    def confirm(self, id: str) -> tuple[Card, object]:
        """The card is taken before its action begins, so neither a second click nor a crash can repeat it."""
        with self.store.running(id) as card:
            try:
                if account_of(self.registry, card.action, card.arguments) != (card.title, card.details):
                    raise UserError("That has changed since the card was shown, so nothing was done. Ask for it again.")
                result = self.registry.call(Origin.OWNER, card.action, card.arguments)
            except Exception as error:
                self.store.close(id, CardStatus.FAILED, explain(error))
                raise
            # The action may have erased its own card, along with what that was about.
            with suppress(NotFound):
                self.store.close(id, CardStatus.CONFIRMED)
        return replace(card, status=CardStatus.CONFIRMED), result

    def decline(self, id: str) -> Card:
        with self.store.transaction():
            self.store.require_open(id)
            return self.store.close(id, CardStatus.DECLINED)

"""Messages that AutoClawd sends of its own accord, and not in reply."""

from dataclasses import dataclass

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.recipients import ME, address_of
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.features.whatsapp.storage.outbox import Outbox
from autoclawd.app.features.whatsapp.values import OutgoingMessage


@dataclass(frozen=True)
class RootOutbox:
    """Queues a message to be sent from the root account."""

    accounts: AccountStore
    outbox: Outbox

    def send(self, to: str, text: str) -> None:
        text = checked_text(text, "The message")
        root = self.accounts.root()
        if not root.address:
            raise UserError("No WhatsApp account is paired. Pair one in Settings.")
        chat = root.address if to == ME else address_of(to)
        self.outbox.add(root.id, chat, [OutgoingMessage(text=text)], is_for_owner=chat == root.address)

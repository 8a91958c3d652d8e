"""Made-up messages, with which the bot can be tried without a phone."""

from autoclawd.app.domain.recipients import GROUPS, address_of
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.features.whatsapp.values import Account, IncomingMessage

# Apart from the real self-chat, so that nothing on the phone can answer a notice that it never showed.
_TRIAL_SELF = "trial"
TRIAL_GROUP = f"00000{GROUPS}"


def trial_message(root: Account, text: str, sender: str | None, *, in_group: bool) -> IncomingMessage:
    """With no `sender`, it is the owner's."""
    who = address_of(sender) if sender is not None else root.address or _TRIAL_SELF
    is_self_chat = sender is None and not in_group
    chat = TRIAL_GROUP if in_group else who
    if is_self_chat:
        chat = _TRIAL_SELF
    return IncomingMessage(
        account=root.id, id=new_id(), chat=chat, sender=who, at=now(), text=text, is_self_chat=is_self_chat
    )

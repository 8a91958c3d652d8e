from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.whatsapp.accounts.supervisor import AccountSupervisor
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.features.whatsapp.values import BAN_WARNING, Role


@command(usage="NUMBER", example="+1 202 555 0123", role=Role.SUPER_ADMIN, cooldown_seconds=60)
def connect(call: Call, accounts: AccountStore, supervisor: AccountSupervisor) -> str:
    """Link another WhatsApp account to the bot, by a code."""
    if call.message.is_group:
        raise UserError("A group would see the code. Ask in a chat of your own.")
    # The first account becomes the root, and its self-chat the owner.
    if not accounts.root().address:
        raise UserError("The first account is paired in Settings.")
    try:
        account = supervisor.pair(call.text)
    except UserError:
        if call.is_owner:
            raise
        raise UserError("That account could not be linked. Check the number, or ask the owner.") from None
    steps = "On that phone, open Linked devices, Link a device, Link with phone number, and enter"
    return f"{BAN_WARNING}\n{steps} {account.code}"

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.features.whatsapp.values import Role


def _set(call: Call, accounts: AccountStore, *, is_blocked: bool) -> str:
    person = call.person(call.text)
    if person.id == accounts.root().address or (not call.is_owner and person.role.reaches(call.role)):
        raise UserError("That works only on someone whose role is below yours.")
    call.directory.amend(person.id, is_blocked=is_blocked)
    return f"{person.name or 'That number'} is {'blocked' if is_blocked else 'no longer blocked'}."


@command(usage="@PERSON or NUMBER", example="+1 202 555 0123", role=Role.ADMIN)
def block(call: Call, accounts: AccountStore) -> str:
    """Make the bot ignore someone."""
    return _set(call, accounts, is_blocked=True)


@command(usage="@PERSON or NUMBER", example="+1 202 555 0123", role=Role.ADMIN)
def unblock(call: Call, accounts: AccountStore) -> str:
    """Let someone use the bot again."""
    return _set(call, accounts, is_blocked=False)

from autoclawd.app.whatsapp.commands import Call, Role, UserError, command


def _set(call: Call, *, is_blocked: bool) -> str:
    person = call.person(call.text)
    if person.id == call.parts.accounts.root().address or (not call.is_owner and person.role.reaches(call.role)):
        raise UserError("That works only on someone whose role is below yours.")
    call.parts.directory.amend(person.id, is_blocked=is_blocked)
    return f"{person.name or 'That number'} is {'blocked' if is_blocked else 'no longer blocked'}."


@command(usage="@PERSON or NUMBER", example="+1 202 555 0123", role=Role.ADMIN)
def block(call: Call) -> str:
    """Make the bot ignore someone."""
    return _set(call, is_blocked=True)


@command(usage="@PERSON or NUMBER", example="+1 202 555 0123", role=Role.ADMIN)
def unblock(call: Call) -> str:
    """Let someone use the bot again."""
    return _set(call, is_blocked=False)

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.recipients import number_in
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command
from autoclawd.app.features.whatsapp.matching import folded
from autoclawd.app.features.whatsapp.values import Role


@command(usage="[@PERSON or NUMBER  user|admin|super-admin]", example="+1 202 555 0123 admin", role=Role.SUPER_ADMIN)
def roles(call: Call) -> str:
    """List the admins, or give someone a role."""
    if not call.text:
        lines = [
            f"{each.name or (number_in(each.id) if call.is_owner else 'No name')}: {each.role}"
            for each in call.people()
            if each.role is not Role.USER
        ]
        return "\n".join(lines) or "Everyone is a user."
    who, _, word = call.text.rpartition(" ")
    if not who or folded(word) not in list(Role):
        raise UserError(f"Name someone, and then one of: {', '.join(Role)}.")
    person = call.person(who.strip())
    role = Role(folded(word))
    if not call.is_owner and Role.SUPER_ADMIN in (role, person.role):
        raise UserError("Only the owner makes or unmakes a super-admin, in their own chat.")
    call.directory.amend(person.id, role=role)
    return f"{person.name or 'That number'} now has the role {role}."

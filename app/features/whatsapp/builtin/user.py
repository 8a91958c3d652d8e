from autoclawd.app.domain.recipients import number_in
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command


@command(usage="[@PERSON or NUMBER]", example="+1 202 555 0123", for_assistant=True)
def user(call: Call) -> str:
    """Show someone's role and activity, or your own."""
    person = call.person(call.text) if call.text else call.directory.person(call.message.sender)
    role = call.role if person.id == call.message.sender else person.role
    # In a group, WhatsApp may hide a member's number from the others.
    who = f"{person.name} {number_in(person.id)}".strip() if call.is_owner else person.name or "No name"
    return f"{who}\nRole: {'blocked' if person.is_blocked else role}\nMessages: {call.stats(person.id).messages:,}"

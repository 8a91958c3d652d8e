from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.recipients import number_in
from autoclawd.app.features.whatsapp.accounts.supervisor import AccountSupervisor
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command


@command(cooldown_seconds=5, for_assistant=True)
def group(call: Call, supervisor: AccountSupervisor) -> str:
    """Show this group. In the owner's chat, list the enabled chats."""
    message = call.message
    if call.is_owner:
        chats = [f"{each.name} {number_in(each.id)}".strip() for each in call.directory.chats()]
        return "\n".join(["Enabled chats", *chats]) if chats else "No chat is enabled. Choose some in Settings."
    if not message.is_group:
        raise UserError("This chat is not a group.")
    known = supervisor.group(message.account, message.chat)
    admins = [person.name or "no name" for person in call.people() if person.role != "user"]
    stats = call.stats()
    return "\n".join(
        [
            *([known.name, f"Members: {known.members:,}"] if known else ["This group"]),
            f"People who have written: {stats.people:,}",
            f"Messages: {stats.messages:,}",
            f"The bot's admins: {', '.join(admins) or 'none'}",
        ]
    )

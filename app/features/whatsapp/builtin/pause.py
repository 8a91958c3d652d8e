from autoclawd.app.actions.settings import settings_set
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command
from autoclawd.app.features.whatsapp.values import Role


def _set(call: Call, *, is_paused: bool) -> str:
    if call.is_owner:
        call.perform(settings_set, key="whatsapp.paused", value=is_paused)
        return "in all other chats"
    call.directory.change(call.message.account, call.message.chat, is_paused=is_paused)
    return "in this chat"


@command(role=Role.ADMIN)
def pause(call: Call) -> str:
    """Silence the bot in this chat. From the owner's chat, in all the others."""
    return f"Paused {_set(call, is_paused=True)}, until {call.prefix}resume."


@command(role=Role.ADMIN)
def resume(call: Call) -> str:
    """End a pause."""
    return f"Resumed {_set(call, is_paused=False)}."

from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command


@command(cooldown_seconds=5, for_assistant=True)
def stats(call: Call) -> str:
    """Count messages and commands."""
    found = call.stats()
    favourites = ", ".join(f"{name} ({count:,})" for name, count in list(found.commands.items())[:5])
    return "\n".join(
        [
            "In all chats" if call.is_owner else "In this chat",
            f"Messages: {found.messages:,}",
            f"People: {found.people:,}",
            f"Commands: {favourites or 'none yet'}",
            f"Mean time to handle: {found.mean_milliseconds:.0f} ms",
        ]
    )

from autoclawd.app.whatsapp.commands import Call, command


@command(for_assistant=True)
def ping(call: Call) -> str:
    """See whether the bot is there."""
    return "pong"

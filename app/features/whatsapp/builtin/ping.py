from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command


@command(for_assistant=True)
def ping(call: Call) -> str:
    """See whether the bot is there."""
    return "pong"

from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.whatsapp.commands import Call, Tick, UserError, command, job


@command(usage="LINK", example="https://example.com/login", for_assistant=True)
def check(call: Call) -> str:
    """Look a link up in PhishTank's list of phishing sites."""
    if not call.parts.phishing.exists:
        raise UserError("There is no phishing list yet. It is fetched once a chat has the option phishing on.")
    if call.parts.phishing.is_in(call.text):
        return "⚠️ That link is on PhishTank's list of phishing sites. Do not open it."
    return "That is not on PhishTank's list, which does not prove that it is safe."


# Without a key, PhishTank allows only a few downloads a day.
@job(when="every 12 hours")
def phishing_list(tick: Tick) -> None:
    """Fetch PhishTank's list, if any chat wants warnings."""
    if any(chat.phishing for chat in tick.parts.directory.chats()):
        tick.parts.phishing.refresh(tick.parts.settings.of(WhatsAppSettings).phishing_url)

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.whatsapp.bot.calls import Call, Tick
from autoclawd.app.features.whatsapp.bot.declaring import command, job
from autoclawd.app.features.whatsapp.bot.phishing import PhishingList
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.features.whatsapp.storage.directory import ChatDirectory
from autoclawd.app.storage.settings_file import SettingsFile


@command(usage="LINK", example="https://example.com/login", for_assistant=True)
def check(call: Call, phishing: PhishingList) -> str:
    """Look a link up in PhishTank's list of phishing sites."""
    if not phishing.exists:
        raise UserError("There is no phishing list yet. It is fetched once a chat has the option phishing on.")
    if phishing.is_in(call.text):
        return "⚠️ That link is on PhishTank's list of phishing sites. Do not open it."
    return "That is not on PhishTank's list, which does not prove that it is safe."


# Without a key, PhishTank allows only a few downloads a day.
@job(when="every 12 hours")
def phishing_list(tick: Tick, directory: ChatDirectory, phishing: PhishingList, settings: SettingsFile) -> None:
    """Fetch PhishTank's list, if any chat wants warnings."""
    if any(chat.phishing for chat in directory.chats()):
        phishing.refresh(settings.of(WhatsAppSettings).phishing_url)

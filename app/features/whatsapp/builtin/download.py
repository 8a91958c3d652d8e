import threading
from urllib.parse import urlsplit

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.features.whatsapp.bot import videos
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.command_loader import is_installed
from autoclawd.app.features.whatsapp.bot.declaring import command
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.ledger import Ledger


@command(usage="LINK", example="https://youtu.be/…", cooldown_seconds=30, for_assistant=True)
def download(call: Call, ledger: Ledger, stop: threading.Event) -> None:
    """Send a YouTube or Facebook video as a file."""
    chat = call.directory.chat(call.message.account, call.message.chat)
    if not (call.is_owner or (chat and chat.downloads)):
        raise UserError(f"Downloads are off in this chat. An admin can send: {call.prefix}settings downloads on")
    if not (video := videos.video_in(call.text)):
        raise UserError("Give a link to a YouTube or Facebook video.")
    if not is_installed("yt-dlp"):
        raise UserError("yt-dlp is missing. The owner can run: autoclawd whatsapp install")
    ledger.settle(ledger.reserve(SpendingPurpose.VIDEO, urlsplit(video.url).hostname or "", 0), 0)
    call.send_file(*videos.fetch(video, int(1e6 * call.settings.of(WhatsAppSettings).download_mb), stop))

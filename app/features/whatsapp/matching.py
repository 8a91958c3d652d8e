"""Which messages are looked at, and what they ask for. Text is normalised for matching only."""

import re
import unicodedata
from datetime import datetime, timedelta

from autoclawd.app.features.whatsapp.values import SIGNATURE, IncomingMessage, MessageForm

# A guest has stopped waiting by then. What the owner sent while this machine slept is still wanted.
GUESTS_WAIT = timedelta(minutes=5)
OWNER_WAITS = timedelta(days=7)
_NOT_CHATS = ("@broadcast", "@newsletter", "@bot")


def folded(text: str) -> str:
    """Without case, accents, invisible characters or decorative letter forms."""
    apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", text).casefold())
    return "".join(each for each in apart if unicodedata.category(each) not in ("Mn", "Cf"))


def is_dropped(message: IncomingMessage, moment: datetime, *, is_owner: bool) -> bool:
    """Before anything of it is stored."""
    return (
        moment - message.at > (OWNER_WAITS if is_owner else GUESTS_WAIT)
        or message.chat.endswith(_NOT_CHATS)
        or message.form is MessageForm.GIF
        or (message.is_forwarded and not is_owner)
        or message.sender.endswith(_NOT_CHATS)
        or f"{message.text.lstrip()} ".startswith(SIGNATURE)
        or not (message.text.strip() or (is_owner and message.form is not MessageForm.TEXT))
    )


def command_in(text: str, prefix: str) -> tuple[str, str] | None:
    """The command's name, and the rest as it was typed."""
    first = next((word for word in re.finditer(r"\S+", text) if folded(word[0])), None)
    named = first and re.fullmatch(rf"{re.escape(folded(prefix))}(\w[\w-]*)[.,:?!]*", folded(first[0]))
    return (named[1], text[first.end() :].strip()) if first and named else None


def has_word(text: str, word: str) -> bool:
    """Not within a link or an address."""
    return bool(re.search(rf"(?<![\w./-]){re.escape(folded(word))}(?![\w/@-]|\.\w)", folded(text)))

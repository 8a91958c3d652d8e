"""WhatsApp has no fonts, so these are Unicode's mathematical letters."""

import re
from string import ascii_letters

from autoclawd.app.features.whatsapp.values import Font

# Where each alphabet has its capital A. These four have no gaps.
_FIRST = {Font.BOLD: 0x1D5D4, Font.ITALIC: 0x1D608, Font.SCRIPT: 0x1D4D0, Font.MONO: 0x1D670}


def in_font(text: str, font: Font) -> str:
    """Links, addresses and mentions are left as they are, or they would stop working."""
    if font is Font.PLAIN:
        return text
    table = {ord(letter): _FIRST[font] + place for place, letter in enumerate(ascii_letters.swapcase())}
    return re.sub(
        r"\S+", lambda word: word[0] if re.search(r"[@/]|\w\.\w", word[0]) else word[0].translate(table), text
    )

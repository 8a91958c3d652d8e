"""The one way in which the bytes of a user's file become text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DecodedText:
    """Unless it `is_unicode`, as valid UTF-8 is, or a text with a byte order mark, its encoding was a guess."""

    text: str
    is_unicode: bool
    has_losses: bool


def decode(content: bytes, declared: str | None = None) -> DecodedText:
    from bs4 import UnicodeDammit

    found = UnicodeDammit(content, user_encodings=[declared or "utf-8", "windows-1252"])
    text = found.unicode_markup or ""
    has_losses = bool(text) and found.contains_replacement_characters
    is_unicode = found.original_encoding in ("utf-8", found.detector.sniffed_encoding)
    return DecodedText(text, is_unicode and not has_losses, has_losses)

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import is_dataclass
from pathlib import PurePath

# They reorder what follows them, so that "gpj.exe" can be shown as "exe.jpg". Arabic and Hebrew do without them.
_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def plain(text: str) -> str:
    """One line, with no control characters."""
    spaced = (" " if unicodedata.category(character) == "Cc" else character for character in _DIRECTION.sub("", text))
    return " ".join(unicodedata.normalize("NFC", "".join(spaced)).split())


def inert(text: str) -> str:
    """The same lines, with nothing that a terminal, a window or a phone would obey."""
    return _CONTROL.sub("�", _DIRECTION.sub("", text.replace("\r\n", "\n")))


def is_unicode(value: object) -> bool:
    """A lone surrogate stands for a byte that could not be decoded. A path may hold one; the database cannot."""
    match value:
        case str():
            return not re.search("[\ud800-\udfff]", value)
        case PurePath():
            # Only these stand for no byte.
            return not re.search("[\ud800-\udc7f\udd00-\udfff]", str(value))
        case list() | tuple():
            return all(map(is_unicode, value))
        case Mapping():
            return all(map(is_unicode, value.items()))
    return not is_dataclass(value) or is_unicode(vars(value))


def lowered(word: str) -> str:
    """As a pattern that ignores case has read it, which takes Turkish's other kinds of i, and the long s, too."""
    return word.translate(str.maketrans("İıſ", "iis")).lower()


def stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)


def escaped(text: str) -> str:
    """As one line of Markdown that shows these very characters."""
    inline = re.sub(r"([\\`*_\[\]<>&#|~!$])", r"\\\1", plain(text))
    # At the start, these would make a list, a rule or a heading.
    return re.sub(r"^(\d+(?=[.)]( |$))|(?=[-+=]))", r"\1\\", inline)

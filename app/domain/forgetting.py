"""What the user wants forgotten, and what that comes to."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.whole_words import folded, pattern_for

_MARKS = re.compile("[\u0300-\u036f]")
_HUMPS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)|(?<=\d)(?=[^\W\d_])")
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def letters(text: str) -> str:
    """Without anything that escaping or quoting could have changed."""
    plain = text.lower() if text.isascii() else _MARKS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return re.sub(r"[\W_]", "", plain)


@dataclass
class Phrase:
    """Whole words with their possessives and plurals, whatever their case, accents and the punctuation between them."""

    text: str

    def __post_init__(self) -> None:
        self._stem, self._pattern = pattern_for(self.text)

    def is_in(self, *texts: str | None) -> bool:
        for text in filter(None, texts):
            plain = folded(text)
            if self._stem in plain and self._pattern.search(plain):
                return True
        return False

    def is_in_name(self, name: str) -> bool:
        """A file's name often runs its words together, as in AcmeContract2.pdf."""
        return self.is_in(name, _HUMPS.sub(" ", name))


@dataclass(frozen=True)
class Span:
    """All that was stored between two moments."""

    since: datetime
    until: datetime


@dataclass(frozen=True)
class OneConversation:
    """The lines of one conversation on the timeline."""

    id: str


@dataclass(frozen=True)
class OneObservation:
    """A backup may have other words under the same id, so the line is also known by its moment and its session."""

    id: str
    at: datetime
    session: str


@dataclass(frozen=True)
class OneVoice:
    """The voice that is kept under this name or, with none, the owner's. What was said in it stays."""

    name: str | None


@dataclass(frozen=True)
class Everything:
    """All but projects, settings, grants and the ledger."""


@dataclass(frozen=True)
class Expired:
    """By kind of observation, or by another limit in the section `keep`, the moment before which things go.

    What was drawn from them stays.
    """

    before: dict[str, datetime]


ForgetRequest = Phrase | Span | OneConversation | OneObservation | OneVoice | Everything | Expired


def length_of(text: str) -> timedelta:
    found = re.fullmatch(r"(\d{1,4}) ?(s|sec|second|m|min|minute|h|hour|d|day|w|week)s?", text.strip().lower())
    if not found:
        raise UserError(f"{text[:40]!r} is not a length of time. Write it as 10m, 2h or 3d.")
    return timedelta(seconds=int(found[1]) * _UNITS[found[2][0]])


@dataclass(frozen=True, kw_only=True)
class PreviewItem:
    """One thing that would be erased. A long text is cut to the part that matched."""

    at: datetime
    kind: str
    text: str
    is_only_in_backup: bool = False


@dataclass(frozen=True, kw_only=True)
class ForgetPreview:
    """What forgetting would do.

    `counts` is by kind. `items` is one page of the `total` things that go, newest first, and `samples` is their texts.
    `left` names what stays although it holds the words or may, and why. `notes` says what has left the machine, and
    what else to know before going on.
    """

    counts: dict[str, int]
    items: tuple[PreviewItem, ...]
    samples: tuple[str, ...]
    total: int
    left: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Restored:
    """`replaced` is a backup of what was there before. `kept` says where that was stricter, and so still holds."""

    replaced: Path
    kept: tuple[str, ...]


_NOUNS = {
    "clipboard": "clipboard item",
    "screen": "screen passage",
    "audio": "sound clip",
}


def in_words(counts: Mapping[str, Any], nouns: Mapping[str, str]) -> str:
    """`nouns` are those of `ForgettingRules`."""
    parts = []
    for kind, count in counts.items():
        if count and kind != "left":
            noun = _NOUNS.get(kind) or nouns.get(kind) or kind.replace("_", " ").removesuffix("s")
            parts.append(f"{count:,} {noun}{'s' * (count > 1)}")
    return ", ".join(parts) or "nothing"

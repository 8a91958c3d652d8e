"""The terms that speech should be written with."""

import re
from dataclasses import dataclass
from enum import StrEnum

_PART = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+")
_DOT = re.compile(r"(?<=[^\W_])\.(?=[^\W_])")


class TermKind(StrEnum):
    """A `NAME` is that of a product, a package or a person, and a `DEFINITION` an identifier that the project defines.

    An `OWN` word comes from the user, and not from a project's files.
    """

    NAME = "name"
    DEFINITION = "definition"
    IDENTIFIER = "identifier"
    FILE = "file"
    OWN = "own"


@dataclass(frozen=True, slots=True)
class Term:
    """`weight` grows with the log of its uses. One that `is_also_prose` is often written as separate words too."""

    spelling: str
    kind: TermKind
    weight: float
    is_also_prose: bool = False

    @property
    def is_code(self) -> bool:
        return self.kind in (TermKind.DEFINITION, TermKind.IDENTIFIER)

    @property
    def is_name(self) -> bool:
        return self.kind in (TermKind.NAME, TermKind.OWN)

    @property
    def spoken(self) -> str:
        """An identifier as words, which is how Whisper writes one most readily."""
        return " ".join(parts_of(self.spelling)) if self.is_code else self.spelling


@dataclass(frozen=True, kw_only=True)
class TaughtWord:
    """What Whisper wrote, and what the user corrected it to."""

    heard: str
    meant: str


def parts_of(text: str) -> list[str]:
    """ "getHTTPHeader2" is get, HTTP, header and 2."""
    return [part if part.isupper() else part.lower() for part in _PART.findall(text)]


def letters_of(text: str) -> str:
    """The same for "token bucket", "TokenBucket" and "token_bucket", and for "app dot js" and "app.js"."""
    return re.sub(r"[\W_]", "", _DOT.sub("dot", text)).casefold()

"""Scores a screen against triggers. A pattern is plain text in which `*` stands for anything, so none can be slow."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from autoclawd.app.domain.capabilities import Capability, Triggers
from autoclawd.app.domain.screen import ScreenView

APP = 4
URL = 3
OCR = 2
KEYWORD = 1
ENOUGH = 3

_ADDRESS = re.compile(r"(?:[a-z*][a-z0-9+.-]{0,20}://)?(?:[^/?#\\]*@)?([^/?#:\\]*)(?::(\d+))?(.*)", re.DOTALL)
_WRITTEN_ADDRESS = re.compile(r"(?<![\w@./=-])(?:https?://)?[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}(?::\d+)?(?:/\S*)?")


@dataclass(frozen=True)
class _Address:
    host: str
    port: str | None
    rest: str

    @classmethod
    def of(cls, text: str) -> "_Address":
        parts = _ADDRESS.fullmatch(text.strip().casefold())
        assert parts
        return cls(parts[1].rstrip(".").removeprefix("www."), parts[2], parts[3])

    def covers(self, other: "_Address") -> bool:
        """A host stands for its subdomains too, and a path for whatever begins with it."""
        host = self.host.lstrip("*.")
        # A name with no dot, such as "github", is any one label, and a bare "/path" is on any host.
        is_host = f".{other.host}".endswith(f".{host}") or ("." not in host and host in other.host.split("."))
        first, *others = self.rest.rstrip("/").split("*")
        is_path = other.rest.startswith(first) and _holds_in_order(other.rest[len(first) :], others)
        return (is_host or bool(first and not host)) and self.port in (None, other.port) and is_path


def matching(view: ScreenView, capabilities: Iterable[Capability]) -> list[Capability]:
    """Those that score enough, best first."""
    seen = _Seen(view)
    scored = [(seen.score(each.triggers), each) for each in capabilities]
    return [each for score, each in sorted(scored, key=lambda pair: -pair[0]) if score >= ENOUGH]


class _Seen:
    def __init__(self, view: ScreenView) -> None:
        self._app = _words(view.app or "")
        self._text = _squashed(f"{view.title or ''}\n{view.text}")
        # With no word from the browser, its address bar is only more text.
        addresses = [view.url] if view.url else _WRITTEN_ADDRESS.findall(view.text.casefold())
        self._addresses = set(map(_Address.of, addresses))

    def score(self, triggers: Triggers) -> int:
        return (
            APP * any(map(self._is_app, triggers.apps))
            + URL * sum(any(map(_Address.of(each).covers, self._addresses)) for each in triggers.url_patterns)
            + OCR * self._count(triggers.ocr_patterns)
            + KEYWORD * self._count(triggers.keywords)
        )

    def _is_app(self, name: str) -> bool:
        """Whole words, so that "Chrome" is "Google Chrome" and "Code" is not "Xcode"."""
        wanted = "".join(_words(name))
        words = self._app
        return any("".join(words[start : end + 1]) == wanted for end in range(len(words)) for start in range(end + 1))

    def _count(self, patterns: Iterable[str]) -> int:
        pieces = (pattern.replace(".*", "*").split("*") for pattern in set(map(_squashed, patterns)))
        return sum(any(each) and _holds_in_order(self._text, each) for each in pieces)


def _squashed(text: str) -> str:
    """OCR loses spaces, and adds some."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name[:200]).casefold())


def _holds_in_order(text: str, pieces: Iterable[str]) -> bool:
    start = 0
    for piece in pieces:
        if (found := text.find(piece, start)) < 0:
            return False
        start = found + len(piece)
    return True

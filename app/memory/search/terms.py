"""Any text, as phrases that FTS5 takes literally."""

import re
import unicodedata
from collections.abc import Collection
from itertools import groupby, pairwise

from autoclawd.app.domain.search import APART, folded

MOST_TERMS = 32

_COMMON = frozenset(
    """a about after again all also am an and any anything are as at be because been before being both but by can could
    d did didn do does doesn doing don during each for from had has have having he her here hers herself him himself
    his how i if in into is isn it its itself just ll m many me might more most much my myself no nor not of off on
    once only or other our ours out over own re s same shall she should so some something such t than that the their
    theirs them themselves then there these they this those through to too until up us ve very was wasn we were what
    when where which while who whom whose why will with would you your yours""".split()
)
# They say that talk is wanted, not what about.
_ASKING = frozenset("say said says talk talked discuss discussed mention mentioned happen happened".split())


def _sort(character: str) -> str | None:
    category = unicodedata.category(character)
    if re.match(f"[{APART}]", character):
        if category[0] in "LMN":
            return "run"
        return "symbol" if category in ("So", "Cn", "Co") else None
    return "word" if category[0] in "LMN" else None


def phrase(text: str) -> str:
    return '"{}"'.format(folded(unicodedata.normalize("NFC", text)).replace('"', " ").replace("\0", " "))


def words(text: str) -> list[str]:
    """Where a script has no spaces, each pair of characters stands for a word."""
    found: list[str] = []
    for sort, characters in groupby(unicodedata.normalize("NFC", text).replace("\ufe0f", " "), _sort):
        run = "".join(characters)
        match sort:
            case "word":
                # Lower case would give İ a second dot.
                found.append(run.replace("İ", "I").lower())
            case "run":
                found += map("".join, pairwise(run)) if len(run) > 1 else run
            case "symbol":
                found += run
    return found


def telling(text: str) -> list[str]:
    """Each word that says what the text is about, once."""
    return list(dict.fromkeys(word for word in words(text) if word not in _COMMON | _ASKING))[:MOST_TERMS]


def without(text: str, names: Collection[str]) -> str:
    """The text with these words, and their possessives, left out."""
    return re.sub(r"(\w+)(?:['’]s\b)?", lambda found: "" if found[1].lower() in names else found[0], text)

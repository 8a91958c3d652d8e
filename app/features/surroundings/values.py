"""Named places, and what a player says that it plays."""

import hashlib
import re
from dataclasses import dataclass

LONGEST_COPY = 10_000
LONGEST_PLACE_NAME = 60


def digest(content: str | bytes) -> str:
    """Tells a thing again without holding its words."""
    return hashlib.sha256(content if isinstance(content, bytes) else content.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class NamedNetwork:
    """`network` is the digest of a Wi-Fi network's name. A place may have several."""

    place: str
    network: str

    @classmethod
    def parse(cls, text: str) -> "NamedNetwork":
        if not (found := re.fullmatch(rf"(\S.{{0,{LONGEST_PLACE_NAME - 1}}}) = ([0-9a-f]{{16}})", text)):
            raise ValueError("add a place with `autoclawd places name NAME`")
        return cls(found[1], found[2])

    def __str__(self) -> str:
        return f"{self.place} = {self.network}"


@dataclass(frozen=True, kw_only=True)
class Place:
    name: str
    networks: int
    is_here: bool


@dataclass(frozen=True, kw_only=True)
class Track:
    """`seconds` is 0 when unknown. `address` is a file's or a page's URL, or the player's own id for it."""

    player: str
    title: str
    artist: str
    album: str
    seconds: float = 0
    address: str = ""
    is_video: bool = False

"""Named places."""

import re
from dataclasses import dataclass

LONGEST_PLACE_NAME = 60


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
    """Somewhere that the user has named, known by its Wi-Fi networks."""

    name: str
    networks: int
    is_here: bool

"""The model-written texts in texts/, and their markup.

A file has lines under [headings]. In a line, (a|b) is a choice, {slot} is filled from the heading of that name in
parts.txt, and <role words> gives words their role. A line is a family of wordings. One that begins with ? is never
trained on, and serves for validation. One that ends with *3 is used three times as often.
"""

import functools
import random
import re
from collections.abc import Mapping
from pathlib import Path

from autoclawd.app.pipeline.meaning.labels import OPENING_ROLES, WordRole
from autoclawd.app.pipeline.meaning.words import words_of

Tagged = list[tuple[str, WordRole]]
_CHOICE, _SLOT, _MARKED = re.compile(r"\(([^()]*)\)"), re.compile(r"\{(\w+)\}"), re.compile(r"<(\w+) ([^<>]*)>")


@functools.cache
def sections(name: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in (Path(__file__).parent / "texts" / f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            lines = found[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            lines.append(line)
    return found


@functools.cache
def families(name: str, heading: str, *, held_out: bool) -> list[str]:
    lines = (line.removeprefix("?") for line in sections(name)[heading] if line.startswith("?") == held_out)
    return [family for line in lines for family, _, times in [line.partition(" *")] for _ in range(int(times or 1))]


def chosen(line: str, chance: random.Random) -> str:
    while _CHOICE.search(line):
        line = _CHOICE.sub(lambda found: chance.choice(found[1].split("|")), line)
    return line


def filled(line: str, chance: random.Random, slots: Mapping[str, str] | None = None) -> str:
    def fill(found: re.Match[str]) -> str:
        if slots and found[1] in slots:
            return slots[found[1]]
        return filled(chance.choice(sections("parts")[found[1]]), chance, slots)

    return _SLOT.sub(fill, chosen(line, chance))


def tagged(line: str) -> Tagged:
    found: Tagged = []
    pieces = ["none", *_MARKED.sub(r"\0\1\0\2\0none\0".replace(r"\0", "\0"), line).split("\0")]
    for name, text in zip(pieces[::2], pieces[1::2], strict=True):
        role = WordRole(name)
        for number, word in enumerate(words_of(text)):
            found.append((word.text, WordRole.MORE if number and role in OPENING_ROLES else role))
    return found


def untagged(text: str) -> Tagged:
    return [(word.text, WordRole.NONE) for word in words_of(text)]

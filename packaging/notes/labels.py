"""What a language model made of each sentence of some public meetings. `labels.txt` holds no word of them."""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.features.meetings.choosing.reading import KINDS, WordFate

FOLDER = Path(__file__).parent
LETTERS = dict(zip("ADQS", range(len(KINDS)), strict=True)) | {"O": len(KINDS)}
FATES = dict(zip("-k,", WordFate, strict=True))


@dataclass(frozen=True)
class Label:
    """`kind` is a place in `KINDS`, or one past them. `fates` has one for each word, if the sentence was trimmed."""

    kind: int = LETTERS["O"]
    stands_alone: bool = False
    fates: tuple[WordFate, ...] = ()


def key_of(sentence: str) -> str:
    return f"{zlib.crc32(sentence.encode()):08x}"


def labelled_talks() -> dict[str, dict[str, Label]]:
    """For each talk, the labels by their sentences' keys. Its other sentences are of no kind."""
    talks = {}
    for name, lines in sections_of("labels.txt").items():
        rows = ([*line.split(), ""] for line in lines)
        talks[name] = {key: _label(grade, fates) for key, grade, fates, *_ in rows}
    return talks


def written_lines() -> list[tuple[list[str], Label]]:
    """Sentences of other kinds of meeting, with the words to drop in brackets."""
    found = []
    for line in (line for lines in sections_of("spoken.txt").values() for line in lines):
        grade, marked = line.split(" ", 1)
        words, fates = [], []
        for place, part in enumerate(re.split(r"[][]", marked)):
            for word in part.split():
                if words and not re.search(r"\w", word):
                    words[-1] += word
                else:
                    words.append(word)
                    fates.append("-" if place % 2 else "," if word.endswith(",") else "k")
        is_trimmed = grade.endswith("2") or "[" in marked
        found.append((words, _label(grade, "".join(fates) if is_trimmed else "")))
    return found


def sections_of(file: str) -> dict[str, list[str]]:
    blocks = (block.strip().splitlines() for block in (FOLDER / file).read_text("utf-8").split("\n[")[1:])
    return {heading.rstrip("]"): lines for heading, *lines in blocks}


def _label(grade: str, fates: str) -> Label:
    return Label(LETTERS[grade[0]], grade.endswith("2"), tuple(map(FATES.__getitem__, fates)))

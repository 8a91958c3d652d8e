"""Tells "Noor | Design: words" from "One more thing: words", by the label and by the rest of the file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from autoclawd.app.domain.observations import Words

# A colon between brackets is part of the name: "Ida (pronouns: she/her): words".
_LABELLED = re.compile(r"(?:-|>>)? ?(?P<label>(?>\([^()]{0,60}\)|[^:：]){1,100}?)(?:: +|： *|:$)(?P<text>.*)")
# What follows one of these is a firm, a team, a handle or a pronoun, and may be written in any way.
_AFFILIATION = re.compile(r" ?[|(\[（/@·•]| [-–—] ")
_NAME = re.compile(r"[^\W\d_][\w.'’@-]*(?:,? \w[\w.'’-]*){0,4}")
_NOT_NAMES = {"todo", "to do", "to-do", "action", "action item", "task", "reminder", "note", "fixme"}
_SENTENCE_MARK = re.compile(r'[?!;"“”。？！]|\w{4}\. ')
_MOST_WORDS = 8
_FEW_WORDS = 3


def is_name(label: str) -> bool:
    """Whether it is one even with nothing else to go by."""
    name = _AFFILIATION.split(label, maxsplit=1)[0]
    words = name.split()
    if not _NAME.fullmatch(name) or name.casefold() in _NOT_NAMES:
        return False
    return len(words) == 1 or not (words[0].islower() or words[-1].islower())


def may_be_name(label: str) -> bool:
    """Whether it can be one, in a place where a name is expected. People call themselves anything."""
    name = _AFFILIATION.split(label, maxsplit=1)[0]
    is_plain = not _SENTENCE_MARK.search(name) and name.casefold() not in _NOT_NAMES
    return is_plain and len(label) <= 100 and len(name.split()) <= _MOST_WORDS


def labelled_share(lines: Sequence[str]) -> float:
    found = (_LABELLED.fullmatch(line) for line in lines)
    return sum(bool(each and may_be_name(each["label"])) for each in found) / max(1, len(lines))


def with_speakers(said: Sequence[Words], *, carries_on: bool = False) -> list[Words]:
    """Moves each label out of the words. With `carries_on`, a line that has none is the last speaker's."""
    said = [replace(words, raw=" ".join(words.raw.split())) for words in said if words.raw.strip()]
    found = [None if words.speaker else _LABELLED.fullmatch(words.raw) for words in said]
    names = _names(Counter(each["label"].strip() for each in found if each and each["text"]), len(said))
    named: list[Words] = []
    for words, each in zip(said, found, strict=True):
        if each and each["label"].strip() in names:
            words = replace(words, speaker=each["label"].strip(), raw=each["text"])
        elif named and not words.speaker and (carries_on or not named[-1].raw):
            words = replace(words, speaker=named[-1].speaker)
        named.append(words)
    return named


def _names(labels: Counter[str], lines: int) -> set[str]:
    possible = {label: count for label, count in labels.items() if may_be_name(label)}
    share = sum(possible.values()) / max(1, lines)
    names = set(filter(is_name, possible))
    if share >= 0.5:
        names |= {label for label, count in possible.items() if count > 1}
    # A program has labelled the lines, so someone who speaks only once has a label too.
    if share >= 0.9 and lines > 1:
        names |= {label for label in possible if lines >= 20 or _is_short(label)}
    return names


def _is_short(label: str) -> bool:
    """As "ida van dijk", "Ida mobile" and a telephone number are. "One more thing" is written as a sentence is."""
    name = _AFFILIATION.split(label, maxsplit=1)[0]
    return len(re.findall(r"[^\W\d]\S*", name)) < _FEW_WORDS + name.islower()

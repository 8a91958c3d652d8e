"""The names that a project uses, as it spells them: dependencies, products, identifiers and files."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from zlib import crc32

import numpy as np

from autoclawd.app.domain.vocabulary import Term, TermKind, parts_of
from autoclawd.app.projects.background import ENGLISH_RATE, IN_FILES, shipped_background
from autoclawd.app.projects.terms import Numbers, word_keys

MOST_TERMS = 10_000
_PAIR_SLOTS = 1 << 22
SHORTEST, LONGEST, MOST_WORDS = 4, 40, 6
# "Twilio" is the name, although the code has "twilio" in this many times as many files.
_CODE_TO_PROSE = 12
# Whisper needs no help with a word that is in this share of everyday sentences, or of projects.
_EVERYDAY, _MOST_PROJECTS = 5e-5, 0.8
_DEPENDED_ON, _DEFINED, _IN_A_TEST = 2.0, 1.0, -1.5

_TOKEN = re.compile(r"\b_*([A-Za-z][A-Za-z0-9_]{2,})")
_DEFINITION = re.compile(
    r"\b(?:def|class|func|fn|fun|function|struct|enum|trait|interface|protocol|type|module|record|object"
    r"|const(?= \w+ = (?:async |function|\())) +(?:\([^()\n]*\) +|self\.)?_*([A-Za-z]\w+)"
)
_IMPORT = re.compile(
    r"""(?:^[ \t]*(?:import|from|use|using|require)[ \t]+|\b(?:from |require\())["'@]*([\w-]+)""", re.M
)
# Within a sentence, a capital is the mark of a name.
_PROPER_NOUN = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z0-9]+\b(?![(_=]|\.\w)")
_PAIR = re.compile(r"\b(?=([a-z]+ [a-z]+)\b)")
_PACKAGE = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[-_][A-Za-z0-9]+)*")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*|https?://\S+|\"description\".*|^description.*", re.M)
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z]")
# Nobody says a hash or a key aloud, and neither should be kept.
_UNSPEAKABLE = re.compile(r"\d{4}|\d[A-Za-z]+\d|(?i:[^aeiouy\W\d_]{7})|(?:[A-Z][a-z]?){5}[a-z]")
_TEST = re.compile(r"(?:^|[/_.])(?:tests?|specs?|fixtures?|testdata|migrations?)(?:[/_.]|$)", re.IGNORECASE)
_TRANSLATION = re.compile(r"(?:^|/)(?:locales?|lang|i18n|l10n|translations?)/|\.lproj/", re.IGNORECASE)


class NameCounter:
    """Is shown a project's files one by one, and then gives its terms."""

    def __init__(self) -> None:
        self._files: Counter[str] = Counter()
        self._file_names: Counter[str] = Counter()
        self._outside_tests: set[str] = set()
        self._defined: set[str] = set()
        self._named: set[str] = set()
        self._dependencies: set[str] = set()
        # Files in which two words stand side by side, by checksum. The pairs themselves would take ten times the room.
        self._pairs = np.zeros(_PAIR_SLOTS, np.uint16)

    def read(self, path: str, text: str) -> None:
        if _TRANSLATION.search(path):
            return
        name, in_path = path.rpartition("/")[2], _TOKEN.findall(path.rpartition(".")[0] or path)
        tokens = {*_TOKEN.findall(text), *in_path}
        self._files.update(tokens)
        self._defined.update(_DEFINITION.findall(text))
        self._pairs[list(map(_slot, set(_PAIR.findall(text.lower()))))] += 1
        if re.fullmatch(r"[A-Za-z][\w-]*\.[a-z]{1,5}", name, re.ASCII):
            self._file_names[name] += 1
        if not _TEST.search(path):
            self._outside_tests.update(tokens, [name])
            self._named.update(in_path, _IMPORT.findall(text), _PROPER_NOUN.findall(text))

    def read_dependencies(self, manifest: str) -> None:
        packages = [each for each in _PACKAGE.findall(_COMMENT.sub("", manifest)) if _is_speakable(each)]
        self._dependencies.update(packages, (part for package in packages for part in package.split("-")))

    def terms(self, most: int = MOST_TERMS) -> list[Term]:
        """Weightiest first."""
        found = [*self._names(), *self._identifiers(), *self._files_by_name()]
        return sorted(found, key=lambda term: (-term.weight, term.spelling))[:most]

    def _names(self) -> Iterator[Term]:
        """One word, or a package, in whichever capitals the project's prose gives it."""
        dependencies = set(map(str.lower, self._dependencies))
        wanted = dependencies | set(map(str.lower, self._named))
        forms: dict[str, list[str]] = defaultdict(list)
        for token in {*self._files, *self._dependencies}:
            if token.lower() in wanted and _is_speakable(token):
                forms[token.lower()].append(token)
        for (lower, spellings), shares in zip(forms.items(), _shares(forms), strict=True):
            spelling, is_depended_on = self._usual(spellings), lower in dependencies
            # PagerDuty is a product, and not just a class, if it is also written pagerduty.
            is_one_word = not _COMPOUND.search(spelling) or ("_" not in lower and lower in self._outside_tests)
            is_rare = shares[IN_FILES] <= _MOST_PROJECTS
            if shares[ENGLISH_RATE] < _EVERYDAY and (is_depended_on or (is_one_word and is_rare)):
                files = sum(self._files[each] for each in spellings)
                apart = max(self._pairs[_slot(f"{lower[:cut]} {lower[cut:]}")] for cut in range(1, len(lower)))
                weight = math.log1p(files) + _DEPENDED_ON * is_depended_on
                yield Term(spelling, TermKind.NAME, weight, bool(apart > max(1, files)))

    def _usual(self, spellings: list[str]) -> str:
        def standing(spelling: str) -> tuple[float, str]:
            is_prose = spelling in self._named and not spelling.islower()
            return (self._files[spelling] + 0.5) * (_CODE_TO_PROSE if is_prose else 1), spelling

        return max(spellings, key=standing)

    def _identifiers(self) -> Iterator[Term]:
        for token, files in self._files.items():
            is_defined = token in self._defined
            if (is_defined or files > 1 or token in self._named) and _COMPOUND.search(token) and _is_speakable(token):
                weight = math.log1p(files) / 2 + _DEFINED * is_defined + self._place(token)
                kind = TermKind.DEFINITION if is_defined else TermKind.IDENTIFIER
                yield Term(token, kind, weight, self._files_with_words(token) > max(1, files / 2))

    def _files_with_words(self, token: str) -> int:
        pairs = map(" ".join, pairwise(parts_of(token)))
        return min((int(self._pairs[_slot(pair.lower())]) for pair in pairs), default=0)

    def _files_by_name(self) -> Iterator[Term]:
        for name, count in self._file_names.items():
            if _is_speakable(name):
                yield Term(name, TermKind.FILE, 1 + math.log(count) / 2 + self._place(name))

    def _place(self, token: str) -> float:
        return 0 if token in self._outside_tests else _IN_A_TEST


def packed_terms(terms: Iterable[Term]) -> bytes:
    """They take a tenth of the memory like this, and only those of the projects in hand are unpacked."""
    return "\n".join(f"{term.spelling} {term.kind} {term.weight:.2f} {term.is_also_prose:d}" for term in terms).encode()


def unpacked_terms(packed: bytes) -> Iterator[Term]:
    for spelling, kind, weight, is_also_prose in map(str.split, packed.decode().splitlines()):
        yield Term(spelling, TermKind(kind), float(weight), is_also_prose == "1")


def _is_speakable(token: str) -> bool:
    return SHORTEST <= len(token) <= LONGEST and not _UNSPEAKABLE.search(token) and len(parts_of(token)) <= MOST_WORDS


def _shares(names: Iterable[str]) -> Numbers:
    return shipped_background().shares(word_keys(list(names)))


def _slot(pair: str) -> int:
    return crc32(pair.encode()) % _PAIR_SLOTS

"""What a project's files say. This is the slow part of its index, and the part that is kept on disk."""

import hashlib
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from autoclawd.app.domain.secret_files import HEAD_BYTES
from autoclawd.app.projects.files import ProjectFile, evenly, passages, text_of
from autoclawd.app.projects.spellings import NameCounter, packed_terms
from autoclawd.app.projects.terms import TermCounts, stem, words
from autoclawd.app.storage.home import write_atomically

# Raise this when the same files would give other counts, so that stored ones are made again.
VERSION = 2
MOST_BYTES, MOST_FILES_READ, MOST_PATHS, MOST_DESCRIPTIONS, MOST_WORDS = 16_000_000, 8_000, 5_000, 20, 5_000
_DESCRIPTION = re.compile(
    r"(?:^|/)(?:readme[^/]*|package\.json|pyproject\.toml|setup\.(?:py|cfg)|requirements[^/]*\.txt|pipfile|go\.mod"
    r"|cargo\.toml|gemfile|composer\.json|pom\.xml|build\.gradle(?:\.kts)?|package\.swift|podfile|pubspec\.yaml"
    r"|mix\.exs|cmakelists\.txt|[^/]+\.(?:csproj|gemspec|cabal))$",
    re.IGNORECASE,
)
_COUNTED = ("text", "names", "description")
_LISTED = ("paths", "words")


@dataclass(frozen=True, kw_only=True)
class ProjectContents:
    """The terms of the files' `text`, of their `names`, and of the `description`: READMEs and lists of dependencies.

    `words` are those of the names and the description, and `packed_terms` the names that its files use, for hearing.
    No other words of a file are kept.
    """

    fingerprint: str
    text: TermCounts
    names: TermCounts
    description: TermCounts
    paths: tuple[str, ...]
    words: tuple[str, ...]
    packed_terms: bytes

    def save(self, file: Path) -> None:
        arrays = {"fingerprint": _packed([self.fingerprint]), "version": np.array(VERSION)}
        arrays |= {name: _packed(getattr(self, name)) for name in _LISTED}
        arrays["terms"] = np.frombuffer(self.packed_terms, np.uint8)
        for name in _COUNTED:
            arrays |= {f"{name}.{part}": np.asarray(value) for part, value in vars(getattr(self, name)).items()}
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, **arrays)
        write_atomically(file, content.getvalue())

    @classmethod
    def load(cls, file: Path) -> "ProjectContents | None":
        """None if the file is missing, damaged or of another version."""
        try:
            with file.open("rb") as opened, np.load(opened) as arrays:
                if arrays["version"] != VERSION:
                    return None
                text, names, description = (
                    TermCounts(arrays[f"{name}.keys"], arrays[f"{name}.counts"], int(arrays[f"{name}.total"]))
                    for name in _COUNTED
                )
                return cls(
                    fingerprint=_unpacked(arrays["fingerprint"])[0],
                    text=text,
                    names=names,
                    description=description,
                    paths=_unpacked(arrays["paths"]),
                    words=_unpacked(arrays["words"]),
                    packed_terms=arrays["terms"].tobytes(),
                )
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            return None


def fingerprint(files: Sequence[ProjectFile]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(ascii(tuple(file)).encode())
    return digest.hexdigest()


def read_contents(
    folder: Path, files: Sequence[ProjectFile], pause: Callable[[], None] = lambda: None
) -> ProjectContents:
    """Every name is counted. Of a large project's text, the beginnings of files from all over it are."""
    sample = evenly(files, MOST_FILES_READ)
    most_bytes = HEAD_BYTES
    while sum(min(file.size, most_bytes) for file in sample) > MOST_BYTES:
        most_bytes = most_bytes * 3 // 4

    names = NameCounter()

    def all_passages() -> Iterator[str]:
        for file in sample:
            pause()
            text = text_of(folder, file, most_bytes)
            names.read(file.path, text)
            yield from passages(text)

    descriptions = sorted((file for file in files if _DESCRIPTION.search(file.path)), key=_depth)[:MOST_DESCRIPTIONS]
    lines: list[str] = []
    for file in descriptions:
        text = text_of(folder, file, 30_000)
        lines += filter(str.strip, text.splitlines())
        if "readme" not in file.path.casefold():
            names.read_dependencies(text)
    counted_text = TermCounts.of(all_passages())
    paths = [file.path for file in sorted(files, key=_depth)[:MOST_PATHS] if file.path.isprintable()]
    spellings = {stem(word): word for text in reversed([*lines, *paths]) for word in words(text) if word.isalpha()}
    return ProjectContents(
        fingerprint=fingerprint(files),
        text=counted_text,
        names=TermCounts.of(file.path for file in files),
        description=TermCounts.of(lines),
        paths=tuple(paths),
        words=tuple(spellings.values())[-MOST_WORDS:],
        packed_terms=packed_terms(names.terms()),
    )


def _depth(file: ProjectFile) -> int:
    return file.path.count("/")


def _packed(lines: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def _unpacked(array: np.ndarray) -> tuple[str, ...]:
    return tuple(array.tobytes().decode().splitlines())

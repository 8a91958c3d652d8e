"""Looks for words in files: in a folder, and among those that a run made."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

from autoclawd.app.archive.file_text import LARGEST_BYTES, TOO_LARGE, GuessedText, UnreadableFile, texts_in
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.forgetting import Phrase
from autoclawd.app.tasks.git import git, split

# Whether a file holds the words or, if they were not found and it could not be read whole, why not.
Finding = bool | UnreadableFile


class FileSearch:
    """One search. Backups repeat their files, so each content is read once."""

    def __init__(self, holds: Callable[[str], bool], phrase: Phrase | None = None) -> None:
        self._holds = holds
        self._is_in_name: Callable[[str], bool] = phrase.is_in_name if phrase else holds
        self._trusts_guesses = not (phrase and phrase.text.isascii())
        self._findings: dict[bytes, Finding] = {}

    def folder(self, folder: Path) -> Iterator[tuple[Path, Finding]]:
        """Links are never followed, since a shell may have made them."""
        for parent, _, names in os.walk(folder):
            for file in (Path(parent, name) for name in sorted(names)):
                yield file, self._is_in_name(file.relative_to(folder).as_posix()) or self.file(file)

    def file(self, file: Path) -> Finding:
        try:
            status = file.lstat()
            if not stat.S_ISREG(status.st_mode):
                return False
            return TOO_LARGE if status.st_size > LARGEST_BYTES else self._content(file.read_bytes())
        except FileNotFoundError:
            return False
        except PermissionError:
            return UnreadableFile("may not be opened")

    def made_by(self, run_folder: Path, *, with_earlier: bool = False) -> list[tuple[str, Finding]]:
        """The files that a run added or changed. `with_earlier` adds the versions that a reply has replaced."""
        snapshots = run_folder / "snapshots"
        if not snapshots.is_dir():
            return []

        def ask(*arguments: str) -> bytes:
            return git("--git-dir", snapshots, *arguments, cwd=snapshots).stdout

        try:
            entries = [each.split("\t", 1) for each in split(ask("ls-tree", "-r", "-l", "-z", "refs/result"))]
            blobs = [(path, *facts.split()[2:]) for facts, path in entries]
            if with_earlier:
                objects = ask("cat-file", "--batch-all-objects", "--batch-check").decode().splitlines()
                newest = {id for _, id, _ in blobs}
                others = (each for each in map(str.split, objects) if each[1] == "blob" and each[0] not in newest)
                blobs += [("an earlier version", id, size) for id, _, size in others]
            findings = []
            for path, id, size in blobs:
                is_large = int(size) > LARGEST_BYTES
                finding = self._is_in_name(path) or (
                    TOO_LARGE if is_large else self._content(ask("cat-file", "blob", id))
                )
                findings.append((path, finding))
        except UserError:
            # The run has not ended, or its folder has just been tidied away.
            return []
        return findings

    def _content(self, content: bytes) -> Finding:
        digest = hashlib.sha256(content).digest()
        if digest not in self._findings:
            self._findings[digest] = self._read(content)
        return self._findings[digest]

    def _read(self, content: bytes) -> Finding:
        finding: Finding = False
        for text in texts_in(content):
            if isinstance(text, UnreadableFile):
                finding = finding or text
            elif self._holds(text):
                if self._trusts_guesses or not isinstance(text, GuessedText):
                    return True
                finding = UnreadableFile("does not say which encoding it has, and in one it has the words")
        return finding

"""The files that a run changed, before and after, in a git directory that the run cannot reach.

They are all that the diff, Apply and Undo need, so they outlive the run's copy.
"""

import os
import stat
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from autoclawd.app.domain.diffs import Change, ChangeKind, FileDiff
from autoclawd.app.domain.errors import UserError
from autoclawd.app.storage.home import remove_locked, sync_to_disk
from autoclawd.app.tasks.disk_space import require_room
from autoclawd.app.tasks.edits import Edit
from autoclawd.app.tasks.entries import FileContent, PathEntry, are_alike, is_file, is_folder, pieces_of, read_entry
from autoclawd.app.tasks.git import STREAMING, TEXT_BYTES, git, git_pieces, joined, printable, split
from autoclawd.app.tasks.listing import ALWAYS_IGNORED

PATCH_CHARACTERS = 1_000_000
# A patch with every unchanged line is given only up to this size.
WHOLE_CHARACTERS = 300_000

_BASE = "refs/base"
_RESULT = "refs/result"
# Snapshots hold exact bytes, whatever the project's own .gitattributes asks for.
_ATTRIBUTES = "* -text -filter -ident -working-tree-encoding !eol !diff\n"
# One uncompressed pack is several times faster to write than a loose object a file.
_FAST = (*STREAMING, "-c", "core.compression=0", "-c", "core.fsync=none")
_EXACT = ("-c", "core.ignoreCase=false", "-c", "core.precomposeUnicode=false")
_KINDS = {"A": ChangeKind.ADDED, "D": ChangeKind.DELETED}


class Snapshots:
    """Two trees, and beside them the bytes that Apply found in the project or merged, which are in neither."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._kept = folder / "kept"

    def create(self) -> None:
        (self.folder / "info").mkdir(parents=True)
        git("init", "--quiet", "--bare", "--template=", cwd=self.folder)
        (self.folder / "info" / "attributes").write_text(_ATTRIBUTES)
        (self.folder / "info" / "exclude").write_text("\n".join(ALWAYS_IGNORED))

    def exist(self) -> bool:
        return (self.folder / _RESULT).exists()

    def require(self) -> None:
        if not self.exist():
            raise UserError(f"The run's folder is gone ({self.folder.parent}), and its changes with it.")

    def taken_at(self) -> int:
        """In nanoseconds, as a file's times are."""
        return (self.folder / _RESULT).stat().st_mtime_ns

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.folder.rglob("*") if file.is_file())

    def remove(self) -> None:
        (self.folder / _RESULT).unlink(missing_ok=True)
        remove_locked(self.folder)

    def take(self, old_files: Iterable[str], before: Path, new_files: Iterable[str], after: Path) -> None:
        # Both are written before either is named, so that a failure leaves the last pair as it was.
        base = self._tree(old_files, before)
        result = self._tree(new_files, after)
        self._git("update-ref", "--stdin", given=f"update {_BASE} {base}\nupdate {_RESULT} {result}\n".encode())
        (self.folder / _RESULT).touch()

    def changes(self) -> list[Change]:
        return [change for _, change in self._changes()]

    def diff(self, project: Path | None = None, *, whole: bool = False) -> list[FileDiff]:
        """Given the project, files that have changed there since the copy was made are marked."""
        stale = set()
        if project:
            stale = {edit.path for edit in self.edits() if not are_alike(read_entry(project, edit.path), edit.before)}
        renames = self._renames()
        gone = {old for old, _, _ in renames.values()}
        files = []
        for path, change in self._changes():
            if path in renames:
                old, added, removed = renames[path]
                moved = replace(change, kind=ChangeKind.MODIFIED, added=added, removed=removed)
                is_stale = not stale.isdisjoint((old, path))
                files.append(FileDiff(moved, self._patch((old, path), whole), is_stale, printable(old)))
            elif path not in gone:
                files.append(FileDiff(change, self._patch((path,), whole), path in stale))
        return files

    def edits(self) -> list[Edit]:
        """The run's changes with their bytes. A folder is added or removed if only new or only old files changed."""
        listed = self._raw("-t")
        sizes = self._sizes(id for _, facts in listed for id in facts[2:4])

        def entry(mode: str, id: str) -> PathEntry | None:
            bits = int(mode, 8)
            if stat.S_ISDIR(bits):
                return PathEntry.folder()
            return PathEntry(bits, self.content(id, sizes[id])) if bits else None

        sides: dict[str, list[PathEntry | None]] = {}
        for path, (old_mode, new_mode, old_id, new_id, _) in listed:
            # A file that became a folder is listed twice, once for each side.
            before, after = sides.get(path, (None, None))
            sides[path] = [before or entry(old_mode, old_id), after or entry(new_mode, new_id)]
        return [Edit(path, before, after) for path, (before, after) in sides.items() if before != after]

    def files(self) -> dict[str, PathEntry]:
        """The plain files that the run added or changed, as it left them."""
        return {edit.path: edit.after for edit in self.edits() if edit.after and is_file(edit.after)}

    def content(self, id: str, size: int) -> FileContent:
        if not size:
            return FileContent.of(b"")
        if (self._kept / id).exists():
            return FileContent(id, size, partial(pieces_of, self._kept / id))
        reading = (*STREAMING, "--git-dir", ".", "cat-file", "blob", id)
        return FileContent(id, size, partial(git_pieces, *reading, cwd=self.folder))

    def keep(self, entries: Iterable[PathEntry | None]) -> None:
        """Afterwards `content` can give the bytes of each, even after a power cut."""
        contents = {entry.content.id: entry.content for entry in entries if entry and not is_folder(entry)}
        known = self._sizes(contents)
        new = [each for each in contents.values() if each.id not in known and not (self._kept / each.id).exists()]
        require_room(self.folder, sum(each.size for each in new), "Keeping the old files for Undo")
        self._kept.mkdir(exist_ok=True)
        draft = self._kept / "draft"
        try:
            for content in new:
                with draft.open("wb") as file:
                    content.write_to(file)
                    file.flush()
                    sync_to_disk(file.fileno())
                draft.replace(self._kept / content.id)
        finally:
            draft.unlink(missing_ok=True)
        self.sync()

    def sync(self) -> None:
        # Windows syncs only what is open for writing, and git's files are read-only.
        if os.name != "posix":
            return
        for stored in (*self.folder.glob("objects/*/*"), self.folder / _BASE):
            with stored.open("rb") as opened:
                os.fsync(opened.fileno())
        # The drive's cache is emptied once, for all of them.
        with (self.folder / _RESULT).open("rb") as opened:
            sync_to_disk(opened.fileno())

    def _sizes(self, ids: Iterable[str]) -> dict[str, int]:
        """Of those that git has."""
        asked = "".join(f"{id}\n" for id in set(ids)).encode()
        answers = map(str.split, self._git("cat-file", "--batch-check", given=asked).decode().splitlines())
        return {answer[0]: int(answer[2]) for answer in answers if len(answer) == 3}

    def _changes(self) -> list[tuple[str, Change]]:
        counts = [line.split("\t", 2)[:2] for line in split(self._git(*self._comparing("-z", "--numstat")))]
        return [
            (
                path,
                Change(
                    path=printable(path),
                    kind=_KINDS.get(letter, ChangeKind.MODIFIED),
                    added=0 if added == "-" else int(added),
                    removed=0 if removed == "-" else int(removed),
                    is_binary=added == "-",
                    is_link=any(stat.S_ISLNK(int(mode, 8)) for mode in (old_mode, new_mode)),
                ),
            )
            for (path, (old_mode, new_mode, _, _, letter)), (added, removed) in zip(self._raw(), counts, strict=True)
        ]

    def _raw(self, *options: str) -> list[tuple[str, list[str]]]:
        fields = split(self._git(*self._comparing("-z", *options)))
        return [(path, facts.lstrip(":").split()) for facts, path in zip(fields[::2], fields[1::2], strict=True)]

    def _renames(self) -> dict[str, tuple[str, int, int]]:
        """By new path: the old one, and the lines that were added and removed."""
        fields = split(self._git(*self._comparing("-z", "--numstat", "--find-renames", "--diff-filter=R")))
        renames = {}
        for counts, old, new in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
            added, removed = map(int, counts.replace("-", "0").split())
            # A patch is asked for by path, which cannot tell a file from the folder that took its place.
            if not (new.startswith(f"{old}/") or old.startswith(f"{new}/")):
                renames[new] = (old, added, removed)
        return renames

    def _patch(self, paths: tuple[str, ...], whole: bool) -> str:
        only = [pattern for path in paths for pattern in (f":(literal){path}", f":(literal,exclude){path}/")]
        context = f"--unified={WHOLE_CHARACTERS if whole else 3}"
        patch = self._git(*self._comparing("--find-renames", context), *only).decode(errors="replace")
        if whole and len(patch) > WHOLE_CHARACTERS:
            return self._patch(paths, whole=False)
        if len(patch) <= PATCH_CHARACTERS:
            return patch
        return patch[: patch.rfind("\n", 0, PATCH_CHARACTERS) + 1] + "\\ The rest is too long to show.\n"

    def _comparing(self, *options: str) -> list[str]:
        self.require()
        limit = f"core.bigFileThreshold={TEXT_BYTES}"
        return ["-c", limit, "diff-tree", "-r", "--no-renames", *options, _BASE, _RESULT, "--"]

    def _tree(self, files: Iterable[str], folder: Path) -> str:
        (self.folder / "index").unlink(missing_ok=True)
        adding = (
            "--git-dir",
            self.folder,
            "--work-tree",
            ".",
            *_EXACT,
            *_FAST,
            "update-index",
            "--add",
            "-z",
            "--stdin",
        )
        git(*adding, cwd=folder, given=joined(sorted(files)))
        return self._git("write-tree").decode().strip()

    def _git(self, *arguments: str, given: bytes = b"") -> bytes:
        return git("--git-dir", ".", *_EXACT, *arguments, cwd=self.folder, given=given).stdout

"""Changes to files as values, and fitting them onto a folder that has moved on meanwhile."""

import os
import stat
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.tasks.entries import (
    FileContent,
    PathEntry,
    are_alike,
    have_same_bytes,
    is_file,
    is_folder,
    locate,
    read_entry,
)
from autoclawd.app.tasks.git import TEXT_BYTES, git, printable
from autoclawd.app.tasks.listing import parents

_NAMES_SHOWN = 10


@dataclass(frozen=True)
class Edit:
    """None stands for nothing at that path."""

    path: str
    before: PathEntry | None
    after: PathEntry | None

    def reversed(self) -> "Edit":
        return Edit(self.path, self.after, self.before)


class Conflict(UserError):
    """The folder has changes of its own where an edit is to go."""

    def __init__(self, paths: Iterable[str], cure: str = "Take yours back, and try again.") -> None:
        self.paths = sorted(paths)
        super().__init__(
            f"Your own changes conflict with this one in {named(self.paths)}, so nothing was changed. {cure}"
        )


class EditPresence(Enum):
    """Whether a file has an edit's change. That is unclear when the very same lines have been changed again."""

    PRESENT = auto()
    ABSENT = auto()
    UNCLEAR = auto()


def named(paths: Iterable[str]) -> str:
    names = sorted(repr(printable(path)) for path in paths)
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


def presence(edit: Edit, current: PathEntry | None) -> EditPresence:
    edit = _with_line_ends_of(current, edit)
    if are_alike(current, edit.before):
        return EditPresence.ABSENT
    if are_alike(current, edit.after):
        return EditPresence.PRESENT
    if without := _merged(edit.reversed(), current):
        return EditPresence.ABSENT if are_alike(without, current) else EditPresence.PRESENT
    return EditPresence.UNCLEAR


def with_earlier(fitted: Iterable[Edit], earlier: Iterable[Edit], folder: Path) -> list[Edit]:
    """The fitted edits, together with those of an earlier Apply that the folder still has."""
    edits = {edit.path: edit for edit in fitted}
    for old in earlier:
        current = read_entry(folder, old.path)
        after = edits[old.path].after if old.path in edits else current
        if are_alike(current, old.after):
            edits[old.path] = Edit(old.path, old.before, after)
        elif (without := _merged(old.reversed(), current)) and not are_alike(without, current):
            edits[old.path] = Edit(old.path, without, after)
    return [edits[path] for path in sorted(edits) if not are_alike(edits[path].before, edits[path].after)]


def fit(wanted: Iterable[Edit], folder: Path) -> list[Edit]:
    """The edits that make the wanted changes to the folder as it is now. Raises if any of them cannot be made."""
    fitted: dict[str, Edit] = {}
    conflicts = set()
    # Deepest first, so that a folder's fate follows from that of its contents.
    for edit in sorted(_with_room_made(wanted, folder), key=lambda edit: edit.path, reverse=True):
        current = read_entry(folder, edit.path)
        edit = _with_line_ends_of(current, edit)
        if are_alike(current, edit.after):
            continue
        if is_folder(current) and _keeps_contents(folder, edit.path, fitted):
            if edit.after is not None or not is_folder(edit.before):
                conflicts.add(edit.path)
        elif current == edit.before or (is_folder(current) and (edit.before is None or is_folder(edit.before))):
            fitted[edit.path] = Edit(edit.path, current, edit.after)
        elif merged := _merged(edit, current):
            if not are_alike(merged, current):
                fitted[edit.path] = Edit(edit.path, current, merged)
        elif are_alike(current, edit.before) or (edit.after is None and have_same_bytes(current, edit.before)):
            fitted[edit.path] = Edit(edit.path, current, edit.after)
        else:
            conflicts.add(edit.path)
    for parent in {parent for edit in fitted.values() if edit.after for parent in parents(edit.path)}:
        entry = fitted[parent].after if parent in fitted else read_entry(folder, parent)
        if entry is None and parent not in fitted:
            fitted[parent] = Edit(parent, None, PathEntry.folder())
        elif not is_folder(entry):
            conflicts.add(parent)
    if conflicts:
        raise Conflict(conflicts)
    return [fitted[path] for path in sorted(fitted)]


def _with_line_ends_of(current: PathEntry | None, edit: Edit) -> Edit:
    """Git for Windows turns a whole file's line ends into CRLF at each checkout, which is no change of the user's."""
    sides = [side for side in (edit.before, edit.after) if side]
    if not current or any(have_same_bytes(current, side) for side in sides):
        return edit
    if not all(is_file(entry) and entry.content.size <= TEXT_BYTES for entry in (current, *sides)):
        return edit
    text = current.content.read()
    if b"\0" in text or not 0 < text.count(b"\r\n") == text.count(b"\n"):
        return edit
    if any(b"\r" in side.content.read() for side in sides):
        return edit

    def converted(side: PathEntry | None) -> PathEntry | None:
        return side and replace(side, content=FileContent.of(side.content.read().replace(b"\n", b"\r\n")))

    return Edit(edit.path, converted(edit.before), converted(edit.after))


def _with_room_made(wanted: Iterable[Edit], folder: Path) -> Iterable[Edit]:
    """A copy has no empty folders, so its edits do not mention those that stand where a file is to go."""
    edits = {edit.path: edit for edit in wanted}
    for edit in list(edits.values()):
        place = locate(folder, edit.path)
        if edit.after and not is_folder(edit.after) and place and place.is_dir() and not place.is_symlink():
            for inner, _, _ in os.walk(place):
                path = Path(inner).relative_to(folder).as_posix()
                edits.setdefault(path, Edit(path, PathEntry.folder(), None))
    return edits.values()


def _keeps_contents(folder: Path, path: str, fitted: dict[str, Edit]) -> bool:
    inside = (fitted.get(f"{path}/{child.name}") for child in (folder / path).iterdir())
    return any(edit is None or edit.after is not None for edit in inside)


def _merged(edit: Edit, current: PathEntry | None) -> PathEntry | None:
    """A file with both the user's changes and the edit's, and the user's permissions."""
    before, after = edit.before, edit.after
    if not (before and after and current and before.kind == after.kind == current.kind == stat.S_IFREG):
        return None
    mode = current.mode
    if before.is_executable != after.is_executable:
        mode = mode | (mode & 0o444) >> 2 if after.is_executable else mode & ~0o111
    if current.content in (before.content, after.content):
        return PathEntry(mode, after.content)
    if before.content == after.content:
        return PathEntry(mode, current.content)
    sides = {"ours": current, "base": before, "theirs": after}
    if any(entry.content.size > TEXT_BYTES for entry in sides.values()):
        return None
    with tempfile.TemporaryDirectory() as name:
        for side, entry in sides.items():
            Path(name, side).write_bytes(entry.content.read())
        merge = git("merge-file", "--stdout", "--quiet", *sides, cwd=Path(name), ok=range(256))
    return None if merge.returncode else PathEntry(mode, FileContent.of(merge.stdout))

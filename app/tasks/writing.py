"""Writing edits into a project, so that a kill at any moment leaves something that can be taken back."""

import os
import re
import secrets
import stat
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.storage.home import remove_file, sync_to_disk, write_atomically
from autoclawd.app.system.file_attributes import copy_access_list, give_attributes, read_attributes
from autoclawd.app.tasks.edits import Edit, named
from autoclawd.app.tasks.entries import PathEntry, are_alike, have_same_bytes, is_file, is_folder, locate, read_entry

_DRAFT = re.compile(r"\.autoclawd-[0-9a-f]{8}\.tmp")


class EditWriter:
    """A file is written beside its place and then renamed, so it is never seen in part.

    A rename would part a file from its hard links, and from an owner that only root could give it. Such a file is
    written in place, and the file `open_note` names it meanwhile.
    """

    def __init__(self, folder: Path, open_note: Path) -> None:
        self._folder = folder
        self._open_note = open_note
        self._rewritten: set[tuple[int, int]] = set()

    def write(self, edits: Sequence[Edit]) -> None:
        for edit in reversed(edits):
            self._clear(edit)
        for edit in edits:
            self._put(edit)
        for edit in edits:
            if not have_same_bytes(read_entry(self._folder, edit.path), edit.after):
                raise _changed_meanwhile(edit)
        self._sync_folders(edits)

    def roll_back(self, edits: Sequence[Edit]) -> list[str]:
        """Take back as much as was written. Returns the paths that hold neither version, and so are left alone."""
        if not self._folder.is_dir():
            raise UserError(f"The project's folder is missing: {self._folder}. Put it back.")
        self._remove_drafts(edits)
        self._mend_open_file(edits)
        back = []
        failures = []
        for edit in edits:
            current = read_entry(self._folder, edit.path)
            is_half_swapped = current is None and not _is_rewrite(edit)
            if not are_alike(current, edit.before) and (have_same_bytes(current, edit.after) or is_half_swapped):
                back.append(Edit(edit.path, current, edit.before))
        steps = [(self._clear_if_empty, edit) for edit in reversed(back)] + [(self._put_back, edit) for edit in back]
        # One file that cannot be written is no reason to leave the others changed.
        for step, edit in steps:
            try:
                step(edit)
            except (OSError, UserError) as error:
                failures.append(error)
                self._mend_open_file(edits)
        if failures:
            raise failures[0]
        for edit in edits:
            self._restore_folder(edit)
        self._sync_folders(edits)
        return [edit.path for edit in edits if not are_alike(read_entry(self._folder, edit.path), edit.before)]

    def _clear(self, edit: Edit) -> None:
        if edit.before is None or _is_rewrite(edit):
            return
        if not are_alike(read_entry(self._folder, edit.path), edit.before):
            raise _changed_meanwhile(edit)
        (Path.rmdir if is_folder(edit.before) else remove_file)(self._folder / edit.path)

    def _clear_if_empty(self, edit: Edit) -> None:
        """A new folder stays if the user has put something in it."""
        if not (is_folder(edit.before) and any((self._folder / edit.path).iterdir())):
            self._clear(edit)

    def _put(self, edit: Edit) -> None:
        place = self._folder / edit.path
        entry = edit.after
        if entry is None:
            return
        if _is_rewrite(edit):
            return self._rewrite(edit, entry)
        if os.path.lexists(place):
            raise UserError(f"Something else is already at {named([edit.path])}, so nothing was changed. Rename it.")
        if is_file(entry):
            self._replace(edit, entry)
        elif is_folder(entry):
            place.mkdir()
            _finish(place, entry)
        else:
            place.symlink_to(os.fsdecode(entry.content.read()))
            _finish(place, entry)

    def _put_back(self, edit: Edit) -> None:
        parent = edit.path.rpartition("/")[0]
        has_parent = not parent or is_folder(read_entry(self._folder, parent))
        if _is_rewrite(edit) or (has_parent and not os.path.lexists(self._folder / edit.path)):
            self._put(edit)

    def _restore_folder(self, edit: Edit) -> None:
        """A kill can come between making a folder again and giving it its mode."""
        if edit.before and is_folder(edit.before) and is_folder(read_entry(self._folder, edit.path)):
            _finish(self._folder / edit.path, edit.before)

    def _rewrite(self, edit: Edit, entry: PathEntry) -> None:
        place = self._folder / edit.path
        status = place.lstat()
        identity = status.st_dev, status.st_ino
        if identity in self._rewritten:
            # It was written under another of its names. If the run made the two differ, they have to part.
            if not are_alike(current := read_entry(self._folder, edit.path), entry):
                self._replace(replace(edit, before=current), entry, has_to_part=True)
        elif status.st_nlink > 1 or not self._replace(edit, entry):
            if not are_alike(read_entry(self._folder, edit.path), edit.before):
                raise _changed_meanwhile(edit)
            self._write_in_place(edit.path, entry)
            self._rewritten.add(identity)

    def _replace(self, edit: Edit, entry: PathEntry, *, has_to_part: bool = False) -> bool:
        """Returns False, with nothing changed, if a new file cannot be given all that the old one has.

        One that has to part from its hard links is replaced even so.
        """
        place = self._folder / edit.path
        draft = place.with_name(f".autoclawd-{secrets.token_hex(4)}.tmp")
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                entry.content.write_to(file)
                file.flush()
                sync_to_disk(file.fileno())
            if _is_rewrite(edit):
                has_all = give_attributes(draft, read_attributes(place)) and copy_access_list(place, draft)
                if not (has_all or has_to_part):
                    return False
                # A large file takes long enough for an editor to save meanwhile.
                if not are_alike(read_entry(self._folder, edit.path), edit.before):
                    raise _changed_meanwhile(edit)
                entry = replace(entry, attributes=None)
            _finish(draft, entry)
            draft.replace(place)
            return True
        finally:
            remove_file(draft)

    def _write_in_place(self, path: str, entry: PathEntry) -> None:
        place = self._folder / path
        write_atomically(self._open_note, os.fsencode(path))
        if not os.access(place, os.W_OK):
            place.chmod(place.stat().st_mode | stat.S_IWUSR)
        with place.open("wb") as file:
            entry.content.write_to(file)
            file.flush()
            sync_to_disk(file.fileno())
        _finish(place, replace(entry, attributes=None))
        self._open_note.unlink()

    def _mend_open_file(self, edits: Sequence[Edit]) -> None:
        """A file that was being written in place holds the beginning of one version or the other."""
        if not self._open_note.exists():
            return
        path = os.fsdecode(self._open_note.read_bytes())
        current = read_entry(self._folder, path)
        for edit in edits:
            if not (edit.path == path and edit.before and edit.after and is_file(current)):
                continue
            is_ours = any(_begins(self._folder / path, version) for version in (edit.before, edit.after))
            if is_ours and current != edit.before:
                self._write_in_place(path, edit.before)
        self._open_note.unlink(missing_ok=True)

    def _remove_drafts(self, edits: Sequence[Edit]) -> None:
        for folder in self._folders_of(edits):
            for draft in [each for each in folder.iterdir() if _DRAFT.fullmatch(each.name)]:
                draft.unlink()

    def _sync_folders(self, edits: Sequence[Edit]) -> None:
        """Until then, a power cut could take back a rename. Windows and some network drives cannot do this."""
        for folder in self._folders_of(edits):
            with suppress(OSError):
                descriptor = os.open(folder, os.O_RDONLY)
                try:
                    sync_to_disk(descriptor)
                finally:
                    os.close(descriptor)

    def _folders_of(self, edits: Sequence[Edit]) -> list[Path]:
        parents = {edit.path.rpartition("/")[0] for edit in edits} - {""}
        places = filter(None, (locate(self._folder, parent) for parent in parents))
        return [self._folder, *(place for place in places if place.is_dir() and not place.is_symlink())]


def _is_rewrite(edit: Edit) -> bool:
    return is_file(edit.before) and is_file(edit.after)


def _finish(place: Path, entry: PathEntry) -> None:
    # The mode comes last, because a change of owner clears some of its bits.
    if entry.attributes:
        give_attributes(place, entry.attributes)
    if entry.kind != stat.S_IFLNK and place.lstat().st_mode != entry.mode:
        place.chmod(stat.S_IMODE(entry.mode))


def _begins(file: Path, version: PathEntry) -> bool:
    """Whether the file holds the version's first bytes and nothing else."""
    with file.open("rb") as opened:
        for piece in version.content.pieces():
            if (found := opened.read(len(piece))) != piece:
                return piece.startswith(found)
        return not opened.read(1)


def _changed_meanwhile(edit: Edit) -> UserError:
    return UserError(f"{named([edit.path])} changed while it was being written. Try again.")

"""The part of a diff that lies in chosen files."""

from collections.abc import Collection, Sequence

from autoclawd.app.domain.errors import UserError
from autoclawd.app.tasks.edits import Edit, named
from autoclawd.app.tasks.entries import is_folder
from autoclawd.app.tasks.git import printable
from autoclawd.app.tasks.listing import folders_of, parents


def of_files(edits: Sequence[Edit]) -> list[Edit]:
    return [edit for edit in edits if any(side and not is_folder(side) for side in (edit.before, edit.after))]


def chosen_edits(edits: Sequence[Edit], files: Collection[str] | None) -> list[Edit]:
    """With no `files`, all of them. The folders on the way to a chosen file come with it."""
    if files is None:
        return list(edits)
    if not files:
        raise UserError("No file is chosen. Choose at least one.")
    paths = {edit.path for edit in of_files(edits)}
    if unknown := {*files} - {*map(printable, paths)}:
        raise UserError(f"The diff does not change {named(name[:200] for name in unknown)}. Choose from its files.")
    chosen = {path for path in paths if printable(path) in files}
    for path in paths:
        for parent in paths.intersection(parents(path)):
            if (path in chosen) != (parent in chosen):
                raise UserError(f"One of {named([parent, path])} takes the other's place. Choose both, or neither.")
    wanted = chosen | folders_of(chosen)
    return [edit for edit in edits if edit.path in wanted]

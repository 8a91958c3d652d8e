"""A diff may not give a project a link that leads out of it."""

import os
import stat
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.tasks.edits import Edit, named

# No system follows more than this in one path.
_MOST_LINKS = 64


def refuse_outward_links(edits: Sequence[Edit], folder: Path) -> None:
    edited = {folder / edit.path for edit in edits}
    new = {
        folder / edit.path: Path(os.fsdecode(edit.after.content.read()))
        for edit in edits
        if edit.after and edit.after.kind == stat.S_IFLNK
    }
    outward = [link for link in new if not _destination(link, new, edited).is_relative_to(folder)]
    if outward:
        raise UserError(
            f"{named([outward[0].relative_to(folder).as_posix()])} is a link that leads out of the project, "
            "so nothing was changed. Ask for a change without it."
        )


def _destination(link: Path, new: Mapping[Path, Path], edited: Container[Path]) -> Path:
    """Where it will lead, through the new links and those that the project already has."""
    place = link.parent
    ahead = [link.name]
    followed = 0
    while ahead and followed < _MOST_LINKS:
        name = ahead.pop(0)
        step = place.parent if name == ".." else place / name
        if step in edited:
            target = new.get(step)
        elif step.is_symlink():
            target = step.readlink()
        else:
            # macOS and Windows find a name whatever its case.
            target = next((new[each] for each in new if str(each).casefold() == str(step).casefold()), None)
        if target is None:
            place = step
        else:
            ahead = [*target.parts, *ahead]
            followed = followed + 1
    return place

"""Nothing large is written without room for it, because on a full disk not even a cancellation can be stored."""

import shutil
from pathlib import Path

from autoclawd.app.domain.errors import UserError

# Left free for the database and for other programs. A small disk keeps a twentieth instead.
SPARE_BYTES = 200_000_000
# What a file takes on disk beyond its length, at most.
BLOCK_BYTES = 4096
# A change as small as this is tried whatever the disk says: it may be the one that frees some space.
_NEGLIGIBLE_BYTES = 100_000


class NotEnoughSpace(UserError):
    """The disk cannot take what was about to be written."""


def require_room(place: Path, size: int, purpose: str) -> None:
    """`purpose` begins the sentence that the user is shown."""
    disk = shutil.disk_usage(place)
    needed = size + min(SPARE_BYTES, disk.total // 20)
    # Some network drives report no size at all.
    if size > _NEGLIGIBLE_BYTES and disk.total and disk.free < needed:
        raise NotEnoughSpace(
            f"{purpose} needs {needed / 1e6:,.0f} MB, and the disk of {place} has {disk.free / 1e6:,.0f} MB free. "
            "Free some space, then try again."
        )


def is_nearly_full(place: Path) -> bool:
    disk = shutil.disk_usage(place)
    return disk.free < min(SPARE_BYTES, disk.total // 20)

"""The folders that features have in the home, and what backups, forgetting and repair do with each folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from autoclawd.app.storage.home import Home


class FolderKind(Enum):
    """What a folder holds, which decides whether it is backed up."""

    # Backed up and exported. Forgetting names a file that has the words, and leaves it.
    USERS_FILES = auto()
    # Backed up and exported. They are named by the database's ids.
    ROW_FILES = auto()
    # Named by ids too, but only in the backup that a restore makes of what it replaces.
    WORKING_FILES = auto()
    # It belongs to this machine, as a pairing does.
    NOT_BACKED_UP = auto()


@dataclass(frozen=True)
class HomeFolder:
    """A feature's folder. If old backups lack it, restoring one of those leaves the home's own alone."""

    name: str
    kind: FolderKind
    old_backups_lack_it: bool = False

    def within(self, home: Home) -> Path:
        return home.path / self.name


class HomeFolders:
    """Lists the core's folders and the features' by kind, in the same order for any home."""

    def __init__(self, of_features: Iterable[HomeFolder]) -> None:
        self._of_features = tuple(of_features)

    def users(self, home: Home) -> list[Path]:
        return [home.skills, home.capabilities, *self._of_kind(FolderKind.USERS_FILES, home), home.world_model]

    def kept(self, home: Home) -> list[Path]:
        """Those that a backup and an export hold."""
        return [*self.users(home), *self._of_rows(home)]

    def working(self, home: Home) -> list[Path]:
        return self._of_kind(FolderKind.WORKING_FILES, home)

    def named_by_ids(self, home: Home) -> list[Path]:
        return [home.runs, *self._of_rows(home), *self.working(home), home.world_model]

    def lacking_in_old_backups(self, home: Home) -> list[Path]:
        return [folder.within(home) for folder in self._of_features if folder.old_backups_lack_it]

    def _of_rows(self, home: Home) -> list[Path]:
        return [home.attachments, *self._of_kind(FolderKind.ROW_FILES, home), home.audio, home.screenshots]

    def _of_kind(self, kind: FolderKind, home: Home) -> list[Path]:
        return [folder.within(home) for folder in self._of_features if folder.kind is kind]

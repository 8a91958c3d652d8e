"""A backup is a folder shaped like a home. It has no token, no keys, no logs and no working copies."""

import shutil
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from autoclawd.app.archive.drafts import SCRATCH, copy_folder, drafting, naming_a_full_disk
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.feature import Features
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home, remove_locked, unused
from autoclawd.app.storage.upgrade import upgrade
from autoclawd.app.system.paths import is_within

_STEM = "autoclawd-backup"


@dataclass(frozen=True, kw_only=True)
class Backups:
    """Makes backups, and knows those in the home."""

    home: Home
    database: Database
    features: Features
    # Held while forgetting and restoring too, or a backup that was begun before would keep the words.
    lock: threading.RLock = field(default_factory=threading.RLock, init=False)

    def all(self) -> list[Home]:
        return [Home(file.parent) for file in sorted(self.home.backups.glob(f"{_STEM}-*/{self.home.database.name}"))]

    def before_migrations(self) -> list[Path]:
        return sorted(self.home.backups.glob("autoclawd-[0-9][0-9][0-9][0-9]-*.db*"))

    def damaged(self) -> list[Path]:
        """What `autoclawd repair` has set aside."""
        return sorted(self.home.backups.glob("damaged-*"))

    def drop_leftovers(self) -> None:
        """A crash may have left a copy of the database that nothing else knows of."""
        for folder in (self.home.path, self.home.backups):
            for leftover in folder.glob(f"{SCRATCH}*"):
                remove_locked(leftover)

    def opened(self, backup: Home) -> Database:
        upgrade(backup.database, None)
        return Database(backup.database, lambda event: None)

    def make(self, parent: Path | None = None, outcome: str = "no backup was made") -> Path:
        folders = self.features.folders
        if parent and not parent.is_dir():
            raise UserError(f"There is no folder at {parent}. Choose one that exists.")
        if parent and any(is_within(parent.resolve(), kept) for kept in folders.kept(self.home)):
            raise UserError(f"{parent} is part of what is backed up. Choose another folder.")
        if parent is None:
            parent = self.home.backups
            with naming_a_full_disk(self.home.path, outcome):
                parent.mkdir(exist_ok=True)
        with self.lock, drafting(self.home, parent, outcome) as folder:
            draft = Home(folder)
            self.database.copy_to(draft.database)
            with suppress(FileNotFoundError):
                shutil.copy(self.home.settings, draft.settings)
            for ours, theirs in zip(folders.kept(self.home), folders.kept(draft), strict=True):
                if ours.is_dir():
                    copy_folder(ours, theirs)
            # A backup without one of these is taken for an old one, and would leave the home's own alone.
            for lacking in folders.lacking_in_old_backups(draft):
                lacking.mkdir(exist_ok=True)
            return folder.rename(unused(parent, f"{_STEM}-{now():%Y%m%d-%H%M%S}"))

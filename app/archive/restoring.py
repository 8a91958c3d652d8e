"""Restoring a backup. All that needs room is written first, and the rest is finished even after a kill."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.archive.backups import Backups
from autoclawd.app.archive.drafts import copy_folder, naming_a_full_disk
from autoclawd.app.archive.stricter_settings import settings_to_restore
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.forgetting import Restored
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.events import Forgotten, LibraryChanged, MemoryChanged, ProjectsChanged, Publish
from autoclawd.app.feature import Features
from autoclawd.app.storage.database import Database, connection_of, explaining_faults
from autoclawd.app.storage.home import Home, remove, remove_locked, write_atomically
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.stricter import RestoreRules, has_history, keep_the_stricter
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.storage.traces.sql import IdSetSql
from autoclawd.app.storage.upgrade import upgrade
from autoclawd.app.tasks.decisions import TaskDecisions
from autoclawd.app.tasks.queue import RunQueue
from autoclawd.app.tasks.review import Review
from autoclawd.app.tasks.start_up import recover_tasks

_UNCHANGED = "nothing was restored"


@dataclass(frozen=True, kw_only=True)
class Restorer:
    """Stages a backup in the home, writes a plan, and then puts what was staged in place.

    Without a plan, what is staged is thrown away. With one, every step can be repeated.
    """

    home: Home
    database: Database
    settings: SettingsFile
    queue: RunQueue
    review: Review
    decisions: TaskDecisions
    backups: Backups
    features: Features
    publish: Publish

    @property
    def _staged(self) -> Home:
        return Home(self.home.unfinished / "restoring")

    @property
    def _plan(self) -> Path:
        return self._staged.path / "plan.json"

    @property
    def _rules(self) -> list[RestoreRules]:
        return [rules for feature in self.features if (rules := feature.restoring())]

    def restore(self, folder: Path) -> Restored:
        backup = Home(folder.resolve())
        if not backup.database.is_file() or backup.path == self.home.path:
            raise UserError(f"{folder} is not a backup. Choose a folder that `autoclawd memory backup` made.")
        self._require_idle()
        settings = SettingsFile(backup.settings, {}, lambda event: None, self.settings.schema)
        with self.backups.lock:
            self.finish()
            try:
                with naming_a_full_disk(self.home.path, _UNCHANGED):
                    self._stage(backup)
                # Nothing is stored between the backup of what is there and its replacing.
                with self.database.held():
                    restored = self._replace_database(settings)
                    self._replace_files()
            except Exception:
                if not self._plan.exists():
                    remove_locked(self._staged.path)
                raise
            self._conclude()
        return restored

    def finish(self) -> None:
        """Whatever an earlier restore left undone."""
        if self._plan.exists():
            with self.database.held():
                if self._staged.database.exists():
                    upgrade(self._staged.database, None)
                    self.database.replace_with(self._staged.database)
                self._replace_files()
            self._conclude()
        remove_locked(self._staged.path)

    def _require_idle(self) -> None:
        if self.queue.is_busy:
            raise UserError("A run is under way. Let it finish, or cancel it, and then restore.")

    def _stage(self, backup: Home) -> None:
        staged = self._staged
        folders = self.features.folders
        staged.path.mkdir(parents=True)
        _check(backup.database, staged.database)
        upgrade(staged.database, None)
        with closing(Database(staged.database, lambda event: None)) as database:
            _stop_what_was_under_way(database, self._rules)
        for source, target in zip(folders.kept(backup), folders.kept(staged), strict=True):
            if source.is_dir():
                copy_folder(source, target)
            elif source not in folders.lacking_in_old_backups(backup):
                target.mkdir()
        # Only a backup that a restore made has working files and runs.
        for source, target in zip(folders.working(backup), folders.working(staged), strict=True):
            target.mkdir()
            if source.is_dir():
                copy_folder(source, target, keeps_links=True)
        for run in backup.runs.glob("*/"):
            if not (self.home.runs / run.name).exists():
                copy_folder(run, staged.runs / run.name, keeps_links=True)

    def _replace_database(self, settings: SettingsFile) -> Restored:
        """If this fails, nothing has changed."""
        self._require_idle()
        with self.database.read() as session:
            sql = IdSetSql(connection_of(session))
            runs = sql.ids("SELECT id FROM runs")
            is_new = not (has_history(sql, self._rules) or self.backups.all() or self.backups.damaged())
        replaced = self.backups.make(outcome=_UNCHANGED)
        try:
            with naming_a_full_disk(self.home.path, _UNCHANGED):
                with closing(Database(self._staged.database, lambda event: None)) as staged, staged.write() as session:
                    theirs = IdSetSql(connection_of(session))
                    with self.database.read() as present:
                        ours = IdSetSql(connection_of(present))
                        kept = keep_the_stricter(ours, theirs, self._rules, is_new=is_new)
                    unknown = runs - theirs.ids("SELECT id FROM runs")
                changes, kept_settings = settings_to_restore(self.settings, settings, is_new=is_new)
                Home(replaced).runs.mkdir()
                plan = {"replaced": replaced.name, "settings": changes, "runs": sorted(unknown)}
                write_atomically(self._plan, json.dumps(plan).encode())
                self.database.replace_with(self._staged.database)
        except Exception:
            self._plan.unlink(missing_ok=True)
            remove_locked(replaced)
            raise
        return Restored(replaced=replaced, kept=(*kept_settings, *kept))

    def _replace_files(self) -> None:
        staged = self._staged
        folders = self.features.folders
        plan = json.loads(self._plan.read_bytes())
        replaced = Home(self.home.backups / plan["replaced"])
        with naming_a_full_disk(self.home.path, "the restore will be finished when AutoClawd next starts"):
            # This marks the database as replaced, and frees the little room that the rest needs.
            staged.database.unlink(missing_ok=True)
            for key, value in plan["settings"].items():
                if not self.settings.variable(key):
                    self.settings.set(key, value)
            # Nothing here would know of these, and so forgetting could not reach them.
            for id in plan["runs"]:
                _move(self.home.runs / id, replaced.runs / id)
            for source, folder, aside in zip(*map(folders.working, (staged, self.home, replaced)), strict=True):
                if source.exists():
                    _move(folder, aside)
                    source.rename(folder)
            for source, folder in zip(folders.kept(staged), folders.kept(self.home), strict=True):
                if source.exists():
                    _swap(source, folder)
            for run in staged.runs.glob("*"):
                _move(run, self.home.runs / run.name)
        self._plan.unlink()

    def _conclude(self) -> None:
        remove_locked(self._staged.path)
        recover_tasks(self.home, self.review, self.decisions)
        for event in (Forgotten(), MemoryChanged(), ProjectsChanged(), LibraryChanged()):
            self.publish(event)
        self.database.empty_the_log()


def _check(file: Path, copy: Path) -> None:
    shutil.copyfile(file, copy)
    with explaining_faults(file), closing(sqlite3.connect(copy)) as connection:
        is_whole = connection.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    if not (is_whole and copy.stat().st_size):
        raise UserError(f"{file} is damaged, so nothing was changed. Choose another backup.")


def _stop_what_was_under_way(database: Database, features: list[RestoreRules]) -> None:
    """The backup does not know what these have done since, so they would do it again."""
    tasks = TaskStore(database)
    for task in tasks.newest(TaskStatus.QUEUED, TaskStatus.WAITING):
        tasks.move(task.id, TaskStatus.CANCELLED, "It was restored from a backup. Retry it.")
    with database.write() as session:
        sql = IdSetSql(connection_of(session))
        sql.rows("UPDATE schedules SET is_paused = 1")
        sql.rows("UPDATE triggers SET granted_version = NULL")
        for rules in features:
            if rules.stop_pending:
                rules.stop_pending(sql)


def _move(source: Path, target: Path) -> None:
    if source.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        # `backups` may be a link to another disk, where a move is a copy, and may have been cut off.
        if source.stat().st_dev == target.parent.stat().st_dev:
            source.rename(target)
        else:
            unwanted = source.with_name(f"{source.name}.moved")
            remove_locked(unwanted)
            remove_locked(target)
            copy_folder(source, target, keeps_links=True)
            remove_locked(source.rename(unwanted))


def _swap(source: Path, folder: Path) -> None:
    """The old one is left among what was staged, to be deleted with it."""
    old = source.with_name(f"old-{source.name}")
    if folder.is_symlink() and folder.is_dir():
        for entry in folder.iterdir():
            remove(entry)
        copy_folder(source, folder)
        source.rename(old)
        return
    if os.path.lexists(folder):
        remove_locked(old)
        folder.rename(old)
    source.rename(folder)

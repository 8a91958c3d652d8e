"""Forgetting, in the running home and in its backups. One that is killed is finished at the next start."""

import logging
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from autoclawd.app.archive.backups import Backups
from autoclawd.app.archive.erasing import Eraser
from autoclawd.app.archive.file_search import FileSearch
from autoclawd.app.archive.forget_scope import ForgetScope, search_for
from autoclawd.app.archive.journal import ForgettingJournal
from autoclawd.app.archive.remainder import remainder
from autoclawd.app.archive.restoring import Restorer
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.forgetting import Everything, Expired, ForgetRequest, Span
from autoclawd.app.domain.lifecycle import UNDER_WAY, TaskStatus
from autoclawd.app.events import Forgotten, MemoryChanged, Publish
from autoclawd.app.feature import Features
from autoclawd.app.hearing.forgotten import ForgottenSpeech
from autoclawd.app.memory.fact_extractor import FactExtractor
from autoclawd.app.memory.imports import ImportTracker
from autoclawd.app.services import Services
from autoclawd.app.storage.database import Database, connection_of
from autoclawd.app.storage.home import Home, remove_locked
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.storage.traces.sql import IdSetSql
from autoclawd.app.storage.traces.tally import Tally
from autoclawd.app.system import passwords
from autoclawd.app.tasks.decisions import TaskDecisions
from autoclawd.app.tasks.queue import RunQueue

log = logging.getLogger(__name__)


class LeftInBackups(UserError):
    """The words are gone from the running home, but a backup could not be erased from."""


@dataclass(frozen=True, kw_only=True)
class Forgetter:
    """Stops the runs that a request reaches, and erases it from the home and its backups."""

    home: Home
    database: Database
    settings: SettingsFile
    imports: ImportTracker
    facts: FactExtractor
    forgotten_speech: ForgottenSpeech
    decisions: TaskDecisions
    queue: RunQueue
    features: Features
    services: Services
    backups: Backups
    restorer: Restorer
    publish: Publish

    def forget(self, request: ForgetRequest) -> dict[str, Any]:
        """Gives the counts by kind and, if anything stays that holds the words or may, `left`."""
        self.forgotten_speech.add(request)
        if isinstance(request, Span | Everything):
            self.imports.cancel()
        with self.backups.lock:
            self.restorer.finish()
            self.facts.pages.sync()
            search = search_for(request)
            # Files are read here, so that new words need not wait for that to be stored.
            with self.database.read() as session:
                sql = IdSetSql(connection_of(session))
                reach = ForgetScope(sql, self.home, self.features.forgetting, request, search)
                left = remainder(sql, self.home, self.settings, self.features, request, reach, search)
                reached = Tally(sql).statuses(reach.found)
            journal = ForgettingJournal(request, self._passwords())
            try:
                journal.save(self.home)
                self._stop_runs(reached, request)
                counts = self._carry_out(journal, search)
            except Exception:
                # The owner is told, and can ask again. At a later start, it would also erase what is said until then.
                journal.remove(self.home)
                raise
        return counts | ({"left": list(left)} if left else {})

    def finish(self) -> None:
        """Before anything new is stored."""
        if journal := ForgettingJournal.load(self.home):
            search = search_for(journal.request)
            with self.database.read() as session:
                sql = IdSetSql(connection_of(session))
                reach = ForgetScope(sql, self.home, self.features.forgetting, journal.request, search)
                reached = Tally(sql).statuses(reach.found)
            self._stop_runs(reached, journal.request)
            # The rows that had these were erased before the kill.
            if unused := journal.passwords - self._passwords():
                passwords.drop(unused)
            self._carry_out(journal, search)
        ForgettingJournal.remove(self.home)

    def _carry_out(self, journal: ForgettingJournal, search: FileSearch | None) -> dict[str, int]:
        request = journal.request
        try:
            with ExitStack() as stack:
                for feature in self.features:
                    stack.enter_context(feature.while_erasing(self.services, request))
                eraser = Eraser(self.home, self.database, self.features.forgetting)
                counts = eraser.erase(request, search, partial(journal.note, self.home, ""))
        finally:
            self.publish(Forgotten())
            self.publish(MemoryChanged())
        faults = self._erase_from_backups(journal, search)
        if isinstance(request, Everything):
            for file in self.home.logs.glob("*.log*"):
                file.write_bytes(b"")
            for file in self.home.project_indexes.glob("*.npz"):
                file.unlink(missing_ok=True)
        self.database.empty_the_log()
        self.facts.refresh()
        journal.remove(self.home)
        log.info("Forgot: %s", counts)
        if faults:
            raise LeftInBackups(f"It is forgotten, except in {' And in '.join(faults)} Or delete that backup.")
        return counts

    def _erase_from_backups(self, journal: ForgettingJournal, search: FileSearch | None) -> list[str]:
        """One that is damaged must not keep the words in the others."""
        request = journal.request
        faults = []
        self.backups.drop_leftovers()
        for backup in self.backups.all():
            try:
                with closing(self.backups.opened(backup)) as database:
                    eraser = Eraser(backup, database, self.features.forgetting)
                    eraser.erase(request, search, partial(journal.note, self.home, backup.path.name))
                    database.empty_the_log()
            except (UserError, OSError) as error:
                faults.append(f"{backup.path}: {explain(error)}")
        for file in () if isinstance(request, Expired) else self.backups.before_migrations():
            file.unlink()
        for folder in self.backups.damaged() if isinstance(request, Everything) else ():
            remove_locked(folder)
        return faults

    def _stop_runs(self, reached: dict[str, str], request: ForgetRequest) -> None:
        tasks = TaskStore(self.database)
        with tasks.transaction():
            for task in tasks.among(reached):
                if task.status in UNDER_WAY and (task.runs or not isinstance(request, Expired)):
                    self.decisions.close(task.id, TaskStatus.CANCELLED)
                    if isinstance(request, Expired):
                        tasks.amend(task.id, reason="It waited for longer than what it was told is kept. Retry it.")
        self.queue.wait_for(reached)

    def _passwords(self) -> set[str]:
        return {name for in_use in self.features.forgetting.passwords for name in in_use(self.database)}

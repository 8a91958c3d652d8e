"""Starts a folder's trigger for each file that arrives in it, once that file is whole."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from autoclawd.app.capabilities.starting.arrivals import NAME_MARK, WatchedFile, files_in
from autoclawd.app.capabilities.starting.triggers import TriggerRunner
from autoclawd.app.domain.errors import NotFound, UserError, explain
from autoclawd.app.domain.limits import PROJECT_BYTES
from autoclawd.app.domain.starting import Arrival
from autoclawd.app.events import Bus, Forgotten, Publish, TriggersChanged
from autoclawd.app.loops import turns
from autoclawd.app.storage.tables.triggers import TriggerRow
from autoclawd.app.storage.triggers import TriggerStore
from autoclawd.app.system.open_files import is_being_written
from autoclawd.app.tasks.git import printable

POLL_SECONDS = 3
# A file counts as whole once it has not changed for this long, and nothing has it open for writing.
SETTLE_SECONDS = 6
RETRY_SECONDS = 60


class FolderWatcher:
    """Polls the granted folders, which works on network disks too. Each starts one thing at a time."""

    def __init__(self, store: TriggerStore, triggers: TriggerRunner, bus: Bus) -> None:
        self._store = store
        self._triggers = triggers
        self._bus = bus
        # By trigger, the moment from which each new file may start it, if it stays as it is.
        self._due: dict[str, dict[WatchedFile, float]] = {}
        self._unreadable: set[str] = set()

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        self._triggers.own_up()
        with self._bus.alarm(TriggersChanged, Forgotten) as alarm:
            for turn in turns(alarm, stop):
                turn.next_in = POLL_SECONDS if self.tick(time.monotonic()) else None

    def tick(self, moment: float) -> bool:
        """Whether any folder is being watched."""
        watched = [row for row in self._store.all() if row.folder and row.granted_version]
        self._due = {row.id: self._due.get(row.id, {}) for row in watched}
        for row in watched:
            # It may have been removed meanwhile.
            with suppress(NotFound):
                self._look(row, moment)
        return bool(watched)

    def _look(self, row: TriggerRow, moment: float) -> None:
        try:
            new = self._new_files(row)
        except UserError as error:
            self._unreadable.add(row.id)
            return self._store.amend(row.id, problem=str(error))
        if row.id in self._unreadable:
            self._unreadable.discard(row.id)
            self._store.amend(row.id, problem=None)
        # An empty file is how some browsers hold the name of a download.
        due = {file: self._due[row.id].get(file, moment + SETTLE_SECONDS) for file in new if file.size}
        self._due[row.id] = due
        settled = [file for file, at in due.items() if at <= moment]
        if not settled or ((last := self._triggers.outcome(row)) and last.is_working):
            return
        for file in settled:
            try:
                if is_being_written(file.path):
                    due[file] = moment + SETTLE_SECONDS
                elif self._start(row, file):
                    return
            except (UserError, OSError) as error:
                due[file] = moment + RETRY_SECONDS
                return self._store.amend(row.id, problem=f"{printable(file.path.name)} waits. {explain(error)}")

    def _new_files(self, row: TriggerRow) -> list[WatchedFile]:
        """A file that is edited keeps its name, and one that is renamed its other mark, so neither is new."""
        files = files_in(Path(row.folder or ""), row.pattern)
        marks = self._store.marks(row.id)
        known = {each for each in files if each.name_mark in marks or each.file_mark in marks}
        present = {mark for each in known for mark in (each.name_mark, each.file_mark)}
        if unmarked := present - marks:
            self._store.mark(row.id, unmarked)
        if gone := {mark for mark in marks - present if mark.startswith(NAME_MARK)}:
            self._store.unmark(row.id, gone)
        return [each for each in files if each not in known]

    def _start(self, row: TriggerRow, file: WatchedFile) -> bool:
        self._triggers.require_leave(row)
        if file.size > PROJECT_BYTES:
            raise UserError(f"It is over the limit of {PROJECT_BYTES // 10**9} GB. Move it out of the folder.")
        marks = (file.name_mark, file.file_mark, file.content_mark())
        status = file.path.lstat()
        if (status.st_size, status.st_mtime_ns) != (file.size, file.modified_ns):
            return False
        return self._triggers.start(row.id, Arrival(file=file.path), marks) is not None

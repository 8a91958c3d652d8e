"""Keeps an index of every project: in the background in the app, and on first use in a command."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.domain.projects import Project
from autoclawd.app.events import Bus, ProjectsChanged, Publish
from autoclawd.app.loops import turns
from autoclawd.app.projects.activity import read_activity, recent_edits
from autoclawd.app.projects.contents import ProjectContents, fingerprint, read_contents
from autoclawd.app.projects.files import listed_files
from autoclawd.app.projects.history import read_head
from autoclawd.app.projects.index import ProjectIndex
from autoclawd.app.storage.home import Home

log = logging.getLogger(__name__)

LOOK_SECONDS = 60
REREAD_SECONDS = 600
YIELD_SECONDS = 0.5
# After work, it rests this many times as long, so that many or large projects cost no more than a few small ones.
REST = 300


@dataclass(frozen=True)
class _Entry:
    """`index` is None for a folder that could not be read. The times are those of `time.monotonic`."""

    path: Path
    index: ProjectIndex | None
    look_at: float
    reread_at: float


class ProjectIndexer:
    """The projects' indexes. `is_behind` says that speech is waiting for the CPU."""

    def __init__(
        self,
        *,
        home: Home,
        projects: Callable[[], list[Project]],
        bus: Bus,
        stop: threading.Event,
        is_behind: Callable[[], bool],
        is_app: bool,
    ) -> None:
        self._home = home
        self._projects = projects
        self._bus = bus
        self._stop = stop
        self._is_behind = is_behind
        self._is_app = is_app
        self._entries: dict[str, _Entry] = {}
        self._working = threading.Lock()
        self._refreshed = threading.Condition()

    def get(self, project: Project) -> ProjectIndex | None:
        """In the app this never waits, and there is none until the project has been read."""
        if not self._is_app and self._entry(project) is None:
            self.refresh(project, time.monotonic())
        entry = self._entry(project)
        return entry.index if entry else None

    def wait_for(self, project: Project, seconds: float) -> None:
        with self._refreshed:
            self._refreshed.wait_for(lambda: self._entry(project), seconds)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(ProjectsChanged) as changed:
            for turn in turns(changed, stop):
                turn.next_in = self.catch_up(time.monotonic())

    def catch_up(self, now: float) -> float | None:
        """Refresh the project that is most overdue. The result is the seconds until the next one is due."""
        projects = self._projects()
        for id in self._entries.keys() - {project.id for project in projects}:
            del self._entries[id]
            # It may have been removed while it was being read.
            self._home.index_of(id).unlink(missing_ok=True)
        entries = {project: self._entry(project) for project in projects}
        due = {project: entry.look_at if entry else now - LOOK_SECONDS for project, entry in entries.items()}
        if not due:
            return None
        project = min(due, key=due.__getitem__)
        if due[project] > now:
            return due[project] - now
        self.refresh(project, now, shared_by=len(projects))
        return 0

    def refresh(self, project: Project, now: float, shared_by: int = 1) -> None:
        with self._working:
            try:
                entry = self._read(project, now, REST * shared_by)
            except Stopped:
                raise
            except (UserError, OSError) as error:
                log.info("Project %s was not indexed: %s", project.id, type(error).__name__)
                entry = _Entry(project.path, None, now + REREAD_SECONDS, now)
            with self._refreshed:
                self._entries[project.id] = entry
                self._refreshed.notify_all()

    def _read(self, project: Project, now: float, rest: float) -> _Entry:
        self._give_way()
        entry = self._entry(project)
        folder = project.existing_folder()
        file = self._home.index_of(project.id)
        known = entry.index if entry else None
        began = time.monotonic()
        files = listed_files(folder)
        head = read_head(folder)
        current = fingerprint(files)
        look_at = now + min(max(LOOK_SECONDS, rest * (time.monotonic() - began)), 3 * REREAD_SECONDS)
        edits = recent_edits(files, head, time.time())
        activity = read_activity(folder, head, edits, known.activity if known else None)
        contents = known.contents if known else ProjectContents.load(file)
        reread_at = entry.reread_at if entry else now
        if contents is None or (contents.fingerprint != current and now >= reread_at):
            began = time.thread_time()
            contents = read_contents(folder, files, self._give_way)
            file.parent.mkdir(exist_ok=True)
            contents.save(file)
            reread_at = now + max(REREAD_SECONDS, REST * (time.thread_time() - began))
        return _Entry(folder, ProjectIndex(contents, activity), look_at, reread_at)

    def _entry(self, project: Project) -> _Entry | None:
        """None too if the project has moved, or its index has been erased."""
        entry = self._entries.get(project.id)
        if entry is None or entry.path != project.path:
            return None
        return entry if entry.index is None or self._home.index_of(project.id).exists() else None

    def _give_way(self) -> None:
        while self._is_app and self._is_behind() and not self._stop.is_set():
            self._stop.wait(YIELD_SECONDS)
        if self._stop.is_set():
            raise Stopped

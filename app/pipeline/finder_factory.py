"""Makes the task finder anew for each use, since lessons, settings and projects all change."""

from dataclasses import dataclass

from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.pipeline.finder import ConfidenceBands, TaskFinder
from autoclawd.app.pipeline.placing import ProjectPlacer
from autoclawd.app.pipeline.taught_detector import TaughtDetector
from autoclawd.app.projects.indexer import ProjectIndexer
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.front_window import FrontWindow
from autoclawd.app.system.platform import Platform


@dataclass(frozen=True)
class FinderFactory:
    """Gives a `TaskFinder` that knows what the user has taught, chosen and added so far."""

    taught: TaughtDetector
    projects: ProjectStore
    indexer: ProjectIndexer
    platform: Platform
    settings: SettingsFile

    def current(self) -> TaskFinder:
        bands = ConfidenceBands.at(self.settings.current.analysis.sensitivity)
        placer = ProjectPlacer(self.projects.all(), self.indexer.get, self._front_window)
        return TaskFinder(self.taught.detector(), bands, placer)

    def _front_window(self) -> FrontWindow | None:
        window = self.platform.front_window()
        excluded = Exclusions(self.settings.current.screen.excluded_apps)
        return None if window and excluded.has_app((window.app,)) else window

"""Gathers what is really running from the parts that know."""

from dataclasses import dataclass

from autoclawd.app.capabilities.library import SkillLibrary
from autoclawd.app.capabilities.starting.triggers import TriggerRunner
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.status import AppStatus
from autoclawd.app.feature import Features
from autoclawd.app.health import Health
from autoclawd.app.hearing.presence import Presence
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.ledger import Ledger
from autoclawd.app.memory.search.index import SearchIndex
from autoclawd.app.scheduler.schedules import Schedules
from autoclawd.app.screen.watcher import ScreenWatcher
from autoclawd.app.services import Process, Services
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.tasks import TaskStore


@dataclass(frozen=True, kw_only=True)
class StatusReporter:
    """Answers `status`."""

    process: Process
    home: Home
    hearing: HearingSwitch
    screen: ScreenWatcher
    presence: Presence
    index: SearchIndex
    tasks: TaskStore
    ledger: Ledger
    library: SkillLibrary
    schedules: Schedules
    triggers: TriggerRunner
    health: Health
    features: Features
    services: Services

    def status(self) -> AppStatus:
        faults = {
            "capabilities": self.library.index.load()[1],
            **{feature.name: feature.problems(self.services) for feature in self.features},
            "schedules": self.schedules.problems(),
            "triggers": self.triggers.problems(),
        }
        return AppStatus(
            is_running=self.process.is_app,
            home=self.home.path,
            url=self.home.app_url(),
            hearing=self.hearing.status,
            screen=self.screen.status,
            is_presenting=self.presence.is_presenting,
            search=self.index.summary(),
            tasks=self.tasks.counts(),
            spending=self.ledger.spending(now()),
            problems=self.health.problems | {part: found[0] for part, found in faults.items() if found},
        )

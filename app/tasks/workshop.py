"""Builds the parts that carry tasks out."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from autoclawd.app.domain.recipes import RunInstructions
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import Bus
from autoclawd.app.ledger import Ledger
from autoclawd.app.loops import AsyncThread, once
from autoclawd.app.registry import Registry
from autoclawd.app.storage.clock import TrustedClock
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.grants import GrantStore
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.runs import RunStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.system.keys import Keys
from autoclawd.app.system.platform import Platform
from autoclawd.app.tasks.attachments import Attachments
from autoclawd.app.tasks.decisions import TaskDecisions
from autoclawd.app.tasks.handover import Handovers
from autoclawd.app.tasks.queue import RunQueue
from autoclawd.app.tasks.review import Review
from autoclawd.app.tasks.tidying import RunFolderCleaner
from autoclawd.app.tasks.trial_copy import put_all_back

if TYPE_CHECKING:
    from autoclawd.app.tasks.delivery import Delivery
    from autoclawd.app.tasks.run_config import RunConfigBuilder
    from autoclawd.app.tasks.runner import Runner


class Workshop:
    def __init__(
        self,
        *,
        home: Home,
        settings: SettingsFile,
        database: Database,
        keys: Keys,
        ledger: Ledger,
        platform: Platform,
        host: AsyncThread,
        environment: Mapping[str, str],
        bus: Bus,
        registry: Registry,
        kit: Callable[[Task, Path], RunInstructions],
        is_app: bool,
    ) -> None:
        tasks, projects = TaskStore(database), ProjectStore(database)
        self._runs_folder = home.runs
        self.runs, self.grants = RunStore(database), GrantStore(database)
        self.board = TaskDecisions(tasks, self.runs, projects, self.grants)
        self.review = Review(tasks, self.runs, projects, home.runs, bus.publish)
        observations = ObservationStore(database)
        self.attachments = Attachments(tasks, home.attachments)
        self.handovers = Handovers(home, tasks, self.runs, projects, self.review, platform, environment)
        self.tidying = RunFolderCleaner(
            tasks, self.review, self.attachments, TrustedClock(database, bus.publish), home.runs
        )

        # Only a run needs these two, and most commands start none.
        @once
        def outfitter() -> "RunConfigBuilder":
            from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
            from autoclawd.app.storage.facts import FactStore
            from autoclawd.app.tasks.run_config import RunConfigBuilder
            from autoclawd.app.tasks.run_tools import RunTools

            return RunConfigBuilder(
                home=home,
                settings=settings,
                tasks=tasks,
                kit=kit,
                runs=self.runs,
                projects=projects,
                grants=self.grants,
                observations=observations,
                facts=FactStore(database),
                attachments=self.attachments,
                tools=RunTools(registry, tasks, observations, AccountStore(database)),
                keys=keys,
                environment=environment,
            )

        @once
        def runner() -> "Runner":
            from autoclawd.app.providers.claude_code import ClaudeCode
            from autoclawd.app.tasks.runner import Runner

            return Runner(
                home=home,
                settings=settings,
                tasks=tasks,
                runs=self.runs,
                projects=projects,
                outfitter=outfitter(),
                environment=environment,
                ledger=ledger,
                keys=keys,
                platform=platform,
                claude=ClaudeCode(host, environment),
                review=self.review,
            )

        @once
        def delivery() -> "Delivery":
            from autoclawd.app.tasks.delivery import Delivery

            return Delivery(
                tasks=tasks,
                runs=self.runs,
                projects=projects,
                review=self.review,
                runs_folder=home.runs,
                environment=environment,
                prompt=lambda task: outfitter().prompt(task),
                note_departure=ledger.note,
            )

        self.outfitter, self.delivery = outfitter, delivery
        self.queue = RunQueue(runner, self.tidying, self.review, tasks, settings, bus, only_new=not is_app)

    def recover(self) -> None:
        """Settle whatever the last process left half done."""
        put_all_back(self._runs_folder)
        self.review.recover()
        self.board.recover()

"""Builders of the services that carry tasks out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autoclawd import resources
from autoclawd.app.feature import Features
from autoclawd.app.services import Lazy, Process, Services

if TYPE_CHECKING:
    from autoclawd.app.capabilities.launcher import SkillLauncher
    from autoclawd.app.capabilities.library import SkillLibrary
    from autoclawd.app.capabilities.needs.environments import SkillEnvironments
    from autoclawd.app.capabilities.task_skills import TaskSkills
    from autoclawd.app.ledger import Ledger
    from autoclawd.app.storage.home import Home
    from autoclawd.app.tasks.attachments import Attachments
    from autoclawd.app.tasks.delivery import Delivery
    from autoclawd.app.tasks.queue import RunQueue
    from autoclawd.app.tasks.review import Review
    from autoclawd.app.tasks.run_config import RunConfigBuilder
    from autoclawd.app.tasks.runner import Runner
    from autoclawd.app.tasks.tidying import RunFolderCleaner


def build_review(services: Services, home: Home) -> Review:
    from autoclawd.app.tasks.review import Review

    return services.call(Review, runs_folder=home.runs)


def build_attachments(services: Services, home: Home) -> Attachments:
    from autoclawd.app.tasks.attachments import Attachments

    return services.call(Attachments, root=home.attachments)


def build_run_folder_cleaner(services: Services, home: Home) -> RunFolderCleaner:
    from autoclawd.app.tasks.tidying import RunFolderCleaner

    return services.call(RunFolderCleaner, runs_folder=home.runs)


def build_run_queue(services: Services, runner: Lazy[Runner], process: Process) -> RunQueue:
    from autoclawd.app.tasks.queue import RunQueue

    return services.call(RunQueue, runner=runner, only_new=not process.is_app)


def build_run_config_builder(
    services: Services, launcher: Lazy[SkillLauncher], skills: TaskSkills, packages: SkillEnvironments
) -> RunConfigBuilder:
    from autoclawd.app.tasks.run_config import RunConfigBuilder

    return services.call(
        RunConfigBuilder,
        instructions=lambda task, folder: launcher().instructions(task, folder),
        skills=skills,
        packages=packages,
    )


def build_delivery(services: Services, home: Home, run_config: Lazy[RunConfigBuilder], ledger: Ledger) -> Delivery:
    from autoclawd.app.tasks.delivery import Delivery

    return services.call(
        Delivery, runs_folder=home.runs, prompt=lambda task: run_config().prompt(task), note_departure=ledger.note
    )


def build_skill_environments(services: Services, home: Home) -> SkillEnvironments:
    from autoclawd.app.capabilities.needs.environments import SkillEnvironments
    from autoclawd.app.capabilities.needs.installers import PackageInstaller

    return SkillEnvironments(home.skill_environments, services.get(PackageInstaller))


def build_skill_library(services: Services, home: Home, features: Features) -> SkillLibrary:
    from autoclawd.app.capabilities.index_file import IndexFile
    from autoclawd.app.capabilities.library import SkillLibrary
    from autoclawd.app.capabilities.records import parse_capability
    from autoclawd.app.capabilities.skill_folders import SkillFolders

    return services.call(
        SkillLibrary,
        folders=SkillFolders(home.skills, resources.SKILLS),
        index=IndexFile(home.capabilities / "index.json", parse_capability),
        feature_lacks=lambda recipe: [lack for feature in features for lack in feature.lacks(services, recipe)],
    )

"""Builds the parts that keep and run workflows."""

import threading

from autoclawd import resources
from autoclawd.app.capabilities.launcher import SkillLauncher
from autoclawd.app.events import Bus
from autoclawd.app.features.workflows.library import WorkflowLibrary
from autoclawd.app.features.workflows.runner import WorkflowRunner
from autoclawd.app.features.workflows.steps import WorkflowStepRunner
from autoclawd.app.features.workflows.storage import WorkflowPlanStore
from autoclawd.app.registry import Registry
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.decisions import TaskDecisions


class Workflows:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        launcher: SkillLauncher,
        board: TaskDecisions,
        registry: Registry,
        bus: Bus,
        stop: threading.Event,
        is_app: bool,
    ) -> None:
        self.library = WorkflowLibrary(home.workflows / "index.json", resources.WORKFLOWS, bus.publish)
        tasks, projects = TaskStore(database), ProjectStore(database)
        steps = WorkflowStepRunner(launcher=launcher, tasks=tasks, board=board, projects=projects, call=registry.call)
        self.conductor = WorkflowRunner(WorkflowPlanStore(database), steps, bus, stop, is_app=is_app)

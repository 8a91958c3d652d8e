"""What the owner says of a task is carried out, and teaches the detector."""

from dataclasses import dataclass

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.tasks import Task
from autoclawd.app.pipeline.taught_detector import TaughtDetector
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.decisions import TaskDecisions


@dataclass(frozen=True)
class TaskVerdicts:
    """Runs, dismisses or ticks off a task, and notes whether its words were rightly taken for one."""

    tasks: TaskStore
    decisions: TaskDecisions
    taught: TaughtDetector

    def run(self, id: str, project: Project | None = None, *, standalone: bool = False) -> Task:
        task = self.decisions.run(id, project, standalone=standalone)
        self.taught.learn(task, is_task=True)
        return task

    def dismiss(self, id: str) -> Task:
        with self.tasks.transaction():
            if not (task := self.tasks.get(id)).runs:
                self.taught.learn(task, is_task=False)
            return self.decisions.close(id, TaskStatus.DISMISSED)

    def tick_off(self, id: str) -> Task:
        with self.tasks.transaction():
            task = self.decisions.close(id, TaskStatus.DONE)
            self.taught.learn(task, is_task=True)
            return task

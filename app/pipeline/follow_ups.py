"""More said about a task whose run has begun. It is sent to that same run, once the run has a result."""

import json
import logging

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import UNDER_WAY, TaskStatus
from autoclawd.app.domain.observations import UtterancePurpose
from autoclawd.app.domain.projects import Autonomy
from autoclawd.app.domain.rights import Origin, lowest
from autoclawd.app.domain.tasks import Task, TaskMode
from autoclawd.app.ledger import Ledger
from autoclawd.app.pipeline.talk import Sentence
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.decisions import TaskDecisions

log = logging.getLogger(__name__)

# Task ids with the ids of their waiting observations, so that the words themselves are stored only once.
_FLAG = "tasks.follow_ups"


class FollowUps:
    """Holds what was added to a running task until its run can take it."""

    def __init__(
        self, tasks: TaskStore, projects: ProjectStore, flags: FlagStore, decisions: TaskDecisions, ledger: Ledger
    ) -> None:
        self._tasks = tasks
        self._projects = projects
        self._flags = flags
        self._decisions = decisions
        self._ledger = ledger

    def add(self, task: Task, sentence: Sentence) -> Task | None:
        """None if these words may not set the run going again."""
        if task.is_question:
            # Its run only reads, so "now fix that" has to become a task of its own.
            return None
        origin = lowest(task.origin, sentence.origin)
        ran_unasked = task.mode is TaskMode.AUTO and sentence.origin is Origin.OVERHEARD and not task.is_standalone
        always_asks = task.project_id and self._projects.get(task.project_id).autonomy is Autonomy.SUGGEST
        may_run = sentence.observation.purpose is UtterancePurpose.RUN and (sentence.is_direct or ran_unasked)
        if always_asks or not may_run or task.status not in (*UNDER_WAY, TaskStatus.REVIEW, TaskStatus.DONE):
            return None
        waiting = self._waiting()
        waiting.setdefault(task.id, []).extend(id for id, _ in sentence.quotes)
        self._flags.set(_FLAG, json.dumps(waiting))
        return self._tasks.amend(task.id, quotes=sentence.quotes, origin=origin)

    def send(self) -> None:
        if not self._waiting():
            return
        with self._tasks.transaction():
            waiting = self._waiting()
            for task in self._tasks.among(waiting):
                if task.status not in UNDER_WAY:
                    ids = waiting.pop(task.id)
                    self._reply(task, " ".join(quote.text for quote in task.quotes if quote.observation in ids))
            self._flags.set(_FLAG, json.dumps(waiting) if waiting else None)

    def _reply(self, task: Task, words: str) -> None:
        if not (words and task.runs and task.status in (TaskStatus.REVIEW, TaskStatus.DONE, TaskStatus.APPLIED)):
            return
        try:
            self._ledger.require_for_run(task.runs[-1].counted_usd)
            self._decisions.reply(task.id, json.dumps(words, ensure_ascii=False))
        except UserError as error:
            self._tasks.amend(task.id, reason=f"What you added was not carried out. {error}")

    def _waiting(self) -> dict[str, list[str]]:
        return dict(json.loads(self._flags.get(_FLAG) or "{}"))

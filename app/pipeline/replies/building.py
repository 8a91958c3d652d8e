"""Builds the replier and its parts."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from autoclawd.app.domain.intents import Intent
from autoclawd.app.events import Publish
from autoclawd.app.ledger import Ledger
from autoclawd.app.memory.answering import Answerer
from autoclawd.app.pipeline.replies.code_questions import CodeQuestions
from autoclawd.app.pipeline.replies.on_show import TasksOnShow
from autoclawd.app.pipeline.replies.orders import Call, TaskOrders
from autoclawd.app.pipeline.replies.questions import QuestionRouter
from autoclawd.app.pipeline.replies.recaps import Recaps
from autoclawd.app.pipeline.replies.recognition import IntentRecogniser
from autoclawd.app.pipeline.replies.replier import Replier
from autoclawd.app.pipeline.replies.reports import Reports
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore

if TYPE_CHECKING:
    from autoclawd.app.memory.parts import Memory


def build_replier(
    *,
    intent_of: Callable[[str], Intent],
    database: Database,
    settings: SettingsFile,
    ledger: Ledger,
    answerer: Answerer,
    memory: Callable[[], "Memory"],
    code_questions: CodeQuestions,
    call: Call,
    publish: Publish,
) -> Replier:
    observations, tasks = ObservationStore(database), TaskStore(database)
    on_show = TasksOnShow(tasks)

    def recaps() -> Recaps:
        return Recaps(memory().timeline, memory().librarian.catch_up)

    return Replier(
        recognition=IntentRecogniser(intent_of, observations, tasks, settings),
        questions=QuestionRouter(intent_of, Reports(tasks, ledger, on_show), recaps, ProjectStore(database), call),
        code_questions=code_questions,
        orders=TaskOrders(tasks, on_show, call),
        answerer=answerer,
        observations=observations,
        tasks=tasks,
        settings=settings,
        publish=publish,
    )

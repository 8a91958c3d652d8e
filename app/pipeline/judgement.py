"""Builds the parts that find tasks in talk."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import Bus
from autoclawd.app.features.webapps.storage.webapps import RoutineStore
from autoclawd.app.hearing.backlog import SpeechBacklog
from autoclawd.app.ledger import Ledger
from autoclawd.app.memory.answering import Answerer
from autoclawd.app.pipeline.amending import Amender
from autoclawd.app.pipeline.analyst import Analyst
from autoclawd.app.pipeline.finder import ConfidenceBands, TaskFinder
from autoclawd.app.pipeline.follow_ups import FollowUps
from autoclawd.app.pipeline.intake import TaskIntake
from autoclawd.app.pipeline.meaning import intent_of
from autoclawd.app.pipeline.placing import ProjectPlacer
from autoclawd.app.pipeline.reader import ModelReader
from autoclawd.app.pipeline.reader_loop import ReaderLoop
from autoclawd.app.pipeline.redescribing import Redescriber
from autoclawd.app.pipeline.replies.building import build_replier
from autoclawd.app.pipeline.replies.code_questions import CodeQuestions
from autoclawd.app.pipeline.screen_tasks import ScreenTasks
from autoclawd.app.pipeline.stages import Pipeline
from autoclawd.app.pipeline.task_timers import TaskTimers
from autoclawd.app.pipeline.taught_detector import TaughtDetector
from autoclawd.app.pipeline.voice_commands import Call, VoiceCommands
from autoclawd.app.projects.index import ProjectIndex
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.providers.language_model import LanguageModel
from autoclawd.app.storage.clock import TrustedClock
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.lessons import LessonStore
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.system.front_window import FrontWindow
from autoclawd.app.system.platform import Platform
from autoclawd.app.tasks.decisions import TaskDecisions

if TYPE_CHECKING:
    from autoclawd.app.memory.parts import Memory


class Judgement:
    def __init__(
        self,
        *,
        database: Database,
        settings: SettingsFile,
        ledger: Ledger,
        chat: ChatClient,
        answerer: Answerer,
        memory: Callable[[], "Memory"],
        board: TaskDecisions,
        platform: Platform,
        backlog: SpeechBacklog,
        names: Callable[[], list[str]],
        index_of: Callable[[Project], ProjectIndex | None],
        on_added: Callable[[Task], None],
        call: Call,
        bus: Bus,
        stop: threading.Event,
    ) -> None:
        observations, projects, tasks = ObservationStore(database), ProjectStore(database), TaskStore(database)
        self.lessons = LessonStore(database)
        self.teacher, self.intake = TaughtDetector(self.lessons), TaskIntake(tasks, projects, on_added)

        def finder() -> TaskFinder:
            bands = ConfidenceBands.at(settings.current.analysis.sensitivity)
            return TaskFinder(self.teacher.detector(), bands, ProjectPlacer(projects.all(), index_of, front_window))

        def front_window() -> FrontWindow | None:
            window, excluded = platform.front_window(), Exclusions(settings.current.screen.excluded_apps)
            return None if window and excluded.has_app((window.app,)) else window

        def known_names() -> list[str]:
            return list(dict.fromkeys([*settings.current.hearing.words, *names()]))

        def is_talk_pending() -> bool:
            return bool(backlog.untranscribed(Source.MICROPHONE) or observations.pending(except_sessions=(), limit=1))

        follow_ups = FollowUps(tasks, projects, FlagStore(database), board, ledger)
        amender = Amender(tasks, self.intake, board, follow_ups)
        model = LanguageModel(settings, chat, bus.publish)
        reader = ModelReader(model, tasks, projects, observations, self.intake, settings, known_names)
        self.screen_tasks = ScreenTasks(finder, self.intake, tasks, settings)
        self.second_look = ReaderLoop(
            model,
            reader,
            observations,
            settings,
            bus,
            known_names,
            lambda: backlog.is_behind,
            platform.is_on_battery,
            lambda task: self.timekeeper.start_soon(task),
        )
        self.timekeeper = TaskTimers(
            tasks,
            self.intake,
            follow_ups,
            settings,
            TrustedClock(database, bus.publish),
            bus,
            is_talk_pending,
            self.second_look.holds,
        )
        self.replier = build_replier(
            intent_of=intent_of,
            database=database,
            settings=settings,
            ledger=ledger,
            answerer=answerer,
            memory=memory,
            code_questions=CodeQuestions(tasks, observations, self.intake, board, self.timekeeper, finder),
            call=call,
            publish=bus.publish,
        )
        commands = VoiceCommands(tasks, RoutineStore(database), self.replier, call)
        self.analyst = Analyst(finder, tasks, self.intake, amender, commands, settings)
        self.redescriber = Redescriber(tasks, observations, self.intake, finder)
        self.pipeline = Pipeline(observations, tasks, self.analyst, self.second_look, self.timekeeper, bus, stop)

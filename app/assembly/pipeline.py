"""Builders of the services that find tasks in talk, and reply to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.observations import Source
from autoclawd.app.feature import Features, SpokenReport
from autoclawd.app.registry import Registry
from autoclawd.app.services import Lazy, Process, Services

if TYPE_CHECKING:
    from autoclawd.app.hearing.backlog import SpeechBacklog
    from autoclawd.app.hearing.speakers.live import LiveSpeakers
    from autoclawd.app.memory.fact_extractor import FactExtractor
    from autoclawd.app.pipeline.analyst import Analyst
    from autoclawd.app.pipeline.finder_factory import FinderFactory
    from autoclawd.app.pipeline.intake import TaskIntake
    from autoclawd.app.pipeline.reader import ModelReader
    from autoclawd.app.pipeline.reader_loop import ReaderLoop
    from autoclawd.app.pipeline.redescribing import Redescriber
    from autoclawd.app.pipeline.replies.code_questions import CodeQuestions
    from autoclawd.app.pipeline.replies.questions import QuestionRouter
    from autoclawd.app.pipeline.replies.recaps import Recaps
    from autoclawd.app.pipeline.replies.recognition import IntentRecogniser
    from autoclawd.app.pipeline.screen_tasks import ScreenTasks
    from autoclawd.app.pipeline.spoken_actions import SpokenActions
    from autoclawd.app.pipeline.task_timers import TaskTimers
    from autoclawd.app.pipeline.voice_commands import VoiceCommands
    from autoclawd.app.screen.service import Screen
    from autoclawd.app.storage.names import KnownNames
    from autoclawd.app.storage.observations import ObservationStore
    from autoclawd.app.system.platform import Platform


def build_task_intake(services: Services, screen: Lazy[Screen], process: Process) -> TaskIntake:
    from autoclawd.app.pipeline.intake import TaskIntake

    return services.call(TaskIntake, on_added=lambda task: screen().go_with(task) if process.is_app else None)


def build_model_reader(services: Services, names: KnownNames) -> ModelReader:
    from autoclawd.app.pipeline.reader import ModelReader

    return services.call(ModelReader, names=names.all)


def build_screen_tasks(services: Services, finders: FinderFactory) -> ScreenTasks:
    from autoclawd.app.pipeline.screen_tasks import ScreenTasks

    return services.call(ScreenTasks, finder=finders.current)


def build_analyst(services: Services, finders: FinderFactory) -> Analyst:
    from autoclawd.app.pipeline.analyst import Analyst

    return services.call(Analyst, finder=finders.current)


def build_redescriber(services: Services, finders: FinderFactory) -> Redescriber:
    from autoclawd.app.pipeline.redescribing import Redescriber

    return services.call(Redescriber, finder=finders.current)


def build_code_questions(services: Services, finders: FinderFactory) -> CodeQuestions:
    from autoclawd.app.pipeline.replies.code_questions import CodeQuestions

    return services.call(CodeQuestions, finder=finders.current)


def build_reader_loop(
    services: Services, names: KnownNames, backlog: SpeechBacklog, platform: Platform, timers: Lazy[TaskTimers]
) -> ReaderLoop:
    from autoclawd.app.pipeline.reader_loop import ReaderLoop

    return services.call(
        ReaderLoop,
        names=names.all,
        is_hearing_behind=lambda: backlog.is_behind,
        is_on_battery=platform.is_on_battery,
        start_soon=lambda task: timers().start_soon(task),
    )


def build_task_timers(
    services: Services, backlog: SpeechBacklog, observations: ObservationStore, reader: ReaderLoop
) -> TaskTimers:
    from autoclawd.app.pipeline.task_timers import TaskTimers

    def is_talk_pending() -> bool:
        return bool(backlog.untranscribed(Source.MICROPHONE) or observations.pending(except_sessions=(), limit=1))

    return services.call(TaskTimers, is_talk_pending=is_talk_pending, is_held=reader.holds)


def _named_reports(services: Services, features: Features) -> list[SpokenReport]:
    return [report for feature in features if (report := feature.spoken_report(services))]


def build_intent_recogniser(services: Services, features: Features) -> IntentRecogniser:
    from autoclawd.app.pipeline.meaning import intent_of
    from autoclawd.app.pipeline.replies.recognition import IntentRecogniser

    reports = _named_reports(services, features)

    def intent_or_report(text: str) -> Intent:
        return Intent.LIST_TASKS if any(report.is_asked_for(text) for report in reports) else intent_of(text)

    return services.call(IntentRecogniser, intent_of=intent_or_report)


def build_live_speakers(services: Services) -> LiveSpeakers:
    from autoclawd.app.domain.intents import ORDERS_ON_A_DIFF
    from autoclawd.app.hearing.speakers.live import LiveSpeakers
    from autoclawd.app.pipeline.meaning import intent_of

    return services.call(LiveSpeakers, is_order_on_a_diff=lambda words: intent_of(words) in ORDERS_ON_A_DIFF)


def build_recaps(services: Services, facts: FactExtractor) -> Recaps:
    from autoclawd.app.pipeline.replies.recaps import Recaps

    return services.call(Recaps, catch_up=facts.catch_up)


def build_question_router(services: Services, recaps: Lazy[Recaps], features: Features) -> QuestionRouter:
    from autoclawd.app.pipeline.meaning import intent_of
    from autoclawd.app.pipeline.replies.questions import QuestionRouter

    return services.call(
        QuestionRouter, intent_of=intent_of, recaps=recaps, named_reports=_named_reports(services, features)
    )


def build_voice_commands(services: Services, features: Features) -> VoiceCommands:
    from autoclawd.app.pipeline.voice_commands import VoiceCommands

    starters = [starter for feature in features if (starter := feature.spoken_starter(services))]
    return services.call(VoiceCommands, starters=starters)


def build_spoken_actions(registry: Registry) -> SpokenActions:
    from autoclawd.app.actions import archive, hearing, pill, runs, search, tasks
    from autoclawd.app.pipeline.spoken_actions import SpokenActions

    return SpokenActions(
        registry=registry,
        pause=hearing.hearing_pause,
        clear=hearing.hearing_clear,
        offer_forgetting=archive.memory_offer_forgetting,
        cancel=tasks.tasks_cancel,
        search=search.search,
        orders={
            Intent.RUN_IT: pill.pill_run,
            Intent.DISMISS_IT: pill.pill_dismiss,
            Intent.APPLY_IT: runs.tasks_apply,
            Intent.UNDO_IT: runs.tasks_undo,
        },
    )

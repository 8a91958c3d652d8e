"""Builders of the services that hear, and that read the screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autoclawd.app.domain.observations import Source
from autoclawd.app.feature import Features
from autoclawd.app.services import Lazy, Process, Services

if TYPE_CHECKING:
    from autoclawd.app.hearing.backlog import SpeechBacklog
    from autoclawd.app.hearing.dictation import Dictation
    from autoclawd.app.hearing.listener import Listener
    from autoclawd.app.hearing.switch import HearingSwitch
    from autoclawd.app.hearing.transcriber import Transcriber
    from autoclawd.app.hearing.transcription_loop import TranscriptionLoop
    from autoclawd.app.pipeline.screen_tasks import ScreenTasks
    from autoclawd.app.pipeline.vocabulary.vocabulary import Vocabulary
    from autoclawd.app.providers.model_keeper import ModelKeeper
    from autoclawd.app.providers.whisper import Audio
    from autoclawd.app.screen.journal import ScreenJournal
    from autoclawd.app.screen.watcher import ScreenWatcher


def build_transcriber(services: Services, vocabulary: Lazy[Vocabulary]) -> Transcriber:
    from autoclawd.app.hearing.transcriber import Transcriber

    return services.call(Transcriber, vocabulary=vocabulary)


def build_vocabulary(services: Services, screen: Lazy[ScreenWatcher], process: Process) -> Vocabulary:
    from autoclawd.app.pipeline.vocabulary.vocabulary import Vocabulary

    def screen_text() -> str:
        view = screen().view if process.is_app else None
        return view.text if view else ""

    return services.call(Vocabulary, screen_text=screen_text)


def build_dictation(services: Services, vocabulary: Lazy[Vocabulary]) -> Dictation:
    from autoclawd.app.hearing.dictation import Dictation
    from autoclawd.app.pipeline.clean import clean

    return services.call(Dictation, tidied=lambda words: vocabulary().respelled(clean(words.raw, words.language)))


def build_transcription_loop(services: Services) -> TranscriptionLoop:
    from autoclawd.app.hearing.transcription_loop import TranscriptionLoop
    from autoclawd.app.pipeline.questions import is_question

    return services.call(TranscriptionLoop, is_question=is_question)


def build_listener(services: Services, features: Features) -> Listener:
    from autoclawd.app.hearing.listener import Listener

    listeners = [listener for feature in features if (listener := feature.sound_listener(services))]

    def tap(source: Source, block: Audio) -> None:
        for listener in listeners:
            listener(source, block)

    return services.call(Listener, tap=tap)


def build_model_keeper(services: Services, transcriber: Transcriber, backlog: SpeechBacklog) -> ModelKeeper:
    from autoclawd.app.hearing.speakers.models import VoiceModels
    from autoclawd.app.hearing.speakers.recognition import SpeakerRecognition
    from autoclawd.app.memory.search.index import SearchIndex
    from autoclawd.app.pipeline.meaning import encoder
    from autoclawd.app.providers.model_keeper import ModelKeeper

    return services.call(
        ModelKeeper,
        models=[transcriber.model, services.get(VoiceModels).model, encoder.SHIPPED, services.get(SearchIndex).model],
        preloads=[transcriber.preload, services.get(SpeakerRecognition).preload, encoder.shipped],
        is_speaking=lambda: bool(backlog.untranscribed(Source.MICROPHONE)),
    )


def build_screen_watcher(services: Services, hearing: HearingSwitch, backlog: SpeechBacklog) -> ScreenWatcher:
    from autoclawd.app.screen.watcher import ScreenWatcher

    return services.call(ScreenWatcher, pause=hearing.pause_in_force, is_behind=lambda: backlog.is_behind)


def build_screen_journal(services: Services, tasks: Lazy[ScreenTasks]) -> ScreenJournal:
    from autoclawd.app.screen.journal import ScreenJournal

    return services.call(ScreenJournal, on_stored=lambda stored: tasks().consider(stored))

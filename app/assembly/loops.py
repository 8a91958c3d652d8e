"""The loops that only the app runs, by the name under which a failure is shown."""

from autoclawd.app.archive.retention import Retention
from autoclawd.app.capabilities.offers import CapabilityOffers
from autoclawd.app.capabilities.starting.folder_watcher import FolderWatcher
from autoclawd.app.feature import Features
from autoclawd.app.hearing.kept_audio import KeptAudio
from autoclawd.app.hearing.listener import Listener
from autoclawd.app.hearing.presence import Presence
from autoclawd.app.hearing.speakers.recognition import SpeakerRecognition
from autoclawd.app.hearing.transcription_loop import TranscriptionLoop
from autoclawd.app.loops import Loop
from autoclawd.app.memory.answering import Answerer
from autoclawd.app.memory.fact_extractor import FactExtractor
from autoclawd.app.memory.search.index import SearchIndex
from autoclawd.app.pipeline.reader_loop import ReaderLoop
from autoclawd.app.pipeline.stages import Pipeline
from autoclawd.app.pipeline.task_timers import TaskTimers
from autoclawd.app.projects.indexer import ProjectIndexer
from autoclawd.app.providers.model_keeper import ModelKeeper
from autoclawd.app.scheduler.schedules import Schedules
from autoclawd.app.screen.journal import ScreenJournal
from autoclawd.app.screen.watcher import ScreenWatcher
from autoclawd.app.services import Services
from autoclawd.app.setup.ollama_server import OllamaServer
from autoclawd.app.setup.startup import Startup


def app_loops(services: Services, features: Features) -> dict[str, Loop]:
    get = services.get
    loops: dict[str, Loop] = {
        "presence": get(Presence).loop,
        "microphone": get(Listener).microphone,
        "system audio": get(Listener).system_audio,
        "transcription": get(TranscriptionLoop).loop,
        "voices": get(SpeakerRecognition).loop,
        "loading models": get(ModelKeeper).preloading,
        "unloading models": get(ModelKeeper).sweeping,
        "kept audio": get(KeptAudio).loop,
        "pipeline": get(Pipeline).loop,
        "language model": get(ReaderLoop).loop,
        "answers": get(Answerer).loop,
        "indexing": get(SearchIndex).loop,
        "project index": get(ProjectIndexer).loop,
        "reminders": get(TaskTimers).loop,
        "schedules": get(Schedules).loop,
        "watched folders": get(FolderWatcher).loop,
        "world model": get(FactExtractor).loop,
        "offers": get(CapabilityOffers).loop,
        "retention": get(Retention).loop,
        "screen": get(ScreenWatcher).loop,
        "screen history": get(ScreenJournal).loop,
        "start at login": get(Startup).loop,
        "Ollama": get(OllamaServer).loop,
    }
    for feature in features:
        loops |= feature.loops(services)
    return loops

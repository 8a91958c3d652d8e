"""The loop on which the language model works, so that a slow one holds up neither the pill nor a correction."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from autoclawd.app.domain.errors import NotFound, Stopped
from autoclawd.app.domain.observations import Observation, UtterancePurpose
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import Bus, Event, Forgotten, Publish, SessionEnded, StopRequested, UtteranceCleaned
from autoclawd.app.loops import turns
from autoclawd.app.pipeline.reader import ModelReader, TalkPassage
from autoclawd.app.pipeline.repairs import clean_with_model
from autoclawd.app.providers.language_model import LanguageModel
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.settings_file import SettingsFile

log = logging.getLogger(__name__)

# Past this many, the oldest passage keeps the detector's wording.
MOST_WAITING = 10


class ReaderLoop:
    """Queues the model's work. `start_soon` is given a task that a reading has made one that runs."""

    def __init__(
        self,
        model: LanguageModel,
        reader: ModelReader,
        observations: ObservationStore,
        settings: SettingsFile,
        bus: Bus,
        names: Callable[[], list[str]],
        is_hearing_behind: Callable[[], bool],
        is_on_battery: Callable[[], bool],
        start_soon: Callable[[Task], None],
    ) -> None:
        self._model = model
        self._reader = reader
        self._observations = observations
        self._settings = settings
        self._names = names
        self._is_hearing_behind = is_hearing_behind
        self._is_on_battery = is_on_battery
        self._start_soon = start_soon
        self._passages: deque[TalkPassage] = deque(maxlen=MOST_WAITING)
        self._sessions: deque[str] = deque(maxlen=MOST_WAITING)
        self._session: str | None = None
        self._wake = threading.Event()
        bus.subscribe(self._notice)

    def holds(self, task_id: str) -> bool:
        return any(passage.task_id == task_id for passage in tuple(self._passages))

    def later(self, passage: TalkPassage) -> None:
        if self._model.may_answer:
            self._passages.append(passage)
            self._wake.set()

    def read(self, passage: TalkPassage) -> None:
        self._reader.read(passage)

    def clean(self, heard: Sequence[Observation]) -> None:
        if self._settings.current.analysis.cleans_everything:
            clean_with_model(self._model, self._observations, heard, self._names())

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with suppress(Stopped):
            for turn in turns(self._wake, stop):
                if not (self._passages or self._sessions):
                    continue
                turn.next_in = 0
                if self._is_hearing_behind():
                    stop.wait(0.5)
                elif self._passages:
                    self._read_oldest()
                else:
                    self.clean(self._observations.in_session(self._sessions.popleft()))

    def _read_oldest(self) -> None:
        passage = self._passages[0]
        try:
            task = self._reader.read(passage)
            if task and all(each.observation.purpose is UtterancePurpose.RUN for each in passage.said):
                self._start_soon(task)
        except NotFound:
            log.info("A task was forgotten while the model was reading it")
        finally:
            with suppress(ValueError):
                self._passages.remove(passage)

    def _notice(self, event: Event) -> None:
        match event:
            case UtteranceCleaned(utterance):
                self._session = utterance.session
            case SessionEnded() if self._session:
                if not self._is_on_battery():
                    self._sessions.append(self._session)
                self._session = None
                self._wake.set()
            case Forgotten():
                self._passages.clear()
            case StopRequested():
                self._wake.set()

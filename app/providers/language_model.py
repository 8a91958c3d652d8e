"""The local language model for background work: rested after a fault, and never in the way of quitting."""

import logging
import threading
import time
from concurrent.futures import Future, wait

from autoclawd import resources
from autoclawd.app.domain.errors import Stopped
from autoclawd.app.events import HealthChanged, Publish
from autoclawd.app.ledger import Ledger
from autoclawd.app.loops import spawn_thread
from autoclawd.app.providers import ollama
from autoclawd.app.settings.models import AnalysisProvider, AnalysisSettings
from autoclawd.app.storage.settings_file import SettingsFile

log = logging.getLogger(__name__)

REST_SECONDS = 30


class LanguageModel:
    def __init__(self, settings: SettingsFile, ledger: Ledger, publish: Publish, stop: threading.Event) -> None:
        self._settings = settings
        self._ledger = ledger
        self._publish = publish
        self._stop = stop
        self._resting: tuple[AnalysisSettings, float] | None = None
        self.was_reached = False

    @property
    def name(self) -> str:
        return self._settings.current.analysis.model

    @property
    def may_answer(self) -> bool:
        settings, resting = self._settings.current.analysis, self._resting
        is_resting = resting and resting[0] == settings and time.monotonic() < resting[1]
        return settings.provider is not AnalysisProvider.NONE and not is_resting

    def ask(self, prompt: str, data: object, shape: type[ollama.Shape]) -> ollama.Shape | None:
        """None if there is no usable answer. The status then says why."""
        if not self.may_answer:
            return None
        settings = self._settings.current.analysis
        try:
            answer = self._answer(settings, resources.prompt(prompt), data, shape)
        except ollama.ModelUnavailable as error:
            log.info("The language model is unavailable (%s)", type(error).__name__)
            self._resting = settings, time.monotonic() + REST_SECONDS
            is_expected = settings.provider is AnalysisProvider.AUTO and isinstance(error, ollama.OllamaAbsent)
            problem = None if is_expected else f"{error} The built-in detector decides meanwhile."
            self._publish(HealthChanged("language model", problem))
            return None
        self._publish(HealthChanged("language model", None))
        return answer

    def _answer(
        self, settings: AnalysisSettings, instructions: str, data: object, shape: type[ollama.Shape]
    ) -> ollama.Shape:
        """On a thread of its own, because a request cannot be interrupted."""
        answer: Future[ollama.Shape] = Future()

        def ask() -> None:
            try:
                self.was_reached = False
                destination = ollama.require_model(
                    settings, may_be_cloud=settings.provider is not AnalysisProvider.AUTO
                )
                self.was_reached = True
                if destination:
                    self._ledger.settle(self._ledger.reserve("analysis", destination, 0), 0)
                answer.set_result(ollama.ask(settings, instructions, data, shape))
            except Exception as error:  # noqa: BLE001
                answer.set_exception(error)

        spawn_thread("ollama", ask)
        while not wait([answer], timeout=0.2).done:
            if self._stop.is_set():
                raise Stopped
        return answer.result()

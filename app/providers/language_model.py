"""The language model for background work: Ollama's, or a cloud's if the owner named one. It rests after a fault."""

import json
import logging
import threading
import time
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from autoclawd import resources
from autoclawd.app.domain.chat import ChatFailed, ChatRequest, UserMessage
from autoclawd.app.events import Bus, Event, HealthChanged, SettingsChanged
from autoclawd.app.ledger import OverHourlyLimit
from autoclawd.app.providers import ollama
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.providers.chat.reader_service import CLOUD_MODELS, cloud_model
from autoclawd.app.providers.chat.service import ChatService
from autoclawd.app.settings.models import AnalysisProvider, AnalysisSettings
from autoclawd.app.storage.settings_file import SettingsFile

log = logging.getLogger(__name__)

Shape = TypeVar("Shape", bound=BaseModel)

REST_SECONDS = 30
CLOUD_CALLS_AN_HOUR = 40


def request_for(prompt: str, data: object, shape: type[BaseModel]) -> ChatRequest:
    """The instructions never vary, so Ollama reads them once and caches them."""
    return ChatRequest(resources.prompt(prompt), (UserMessage(json.dumps(data, ensure_ascii=False)),), shape=shape)


class LanguageModel:
    """Gives answers of a set shape. `was_reached` says whether this thread's last question was put to a model."""

    def __init__(self, settings: SettingsFile, chat: ChatClient, bus: Bus) -> None:
        self._settings = settings
        self._chat = chat
        self._publish = bus.publish
        self._resting: tuple[AnalysisSettings, float] | None = None
        self._ollama_cloud: AnalysisSettings | None = None
        self._thread = threading.local()
        bus.subscribe(self._notice)

    @property
    def was_reached(self) -> bool:
        return bool(getattr(self._thread, "was_reached", False))

    @property
    def name(self) -> str:
        """That of the model which `ask` uses."""
        return self._settings.current.analysis.model

    @property
    def may_answer(self) -> bool:
        settings = self._settings.current.analysis
        resting = self._resting
        is_resting = resting and resting[0] == settings and time.monotonic() < resting[1]
        return settings.provider is not AnalysisProvider.NONE and not is_resting

    @property
    def cloud_name(self) -> str | None:
        """The model's name if it is known to be a cloud's. Unlike `find`, this asks neither Ollama nor the keyring."""
        settings = self._settings.current.analysis
        if settings.provider in CLOUD_MODELS:
            return cloud_model(settings)
        return settings.model if settings == self._ollama_cloud else None

    def find(self) -> ChatService | None:
        """Who would answer now. With nobody, the status says why."""
        self._thread.was_reached = False
        if not self.may_answer:
            return None
        settings = self._settings.current.analysis
        try:
            service = self._chat.reader(settings)
        except (ollama.ModelUnavailable, ChatFailed) as error:
            is_expected = settings.provider is AnalysisProvider.AUTO and isinstance(error, ollama.OllamaAbsent)
            self._rest(settings, None if is_expected else str(error))
            return None
        self._ollama_cloud = settings if service.is_cloud else None
        return service

    def ask(self, prompt: str, data: object, shape: type[Shape]) -> Shape | None:
        """For any words at all, so a cloud is never asked. None if there is no usable answer."""
        service = None if self.cloud_name else self.find()
        return self.ask_service(service, prompt, data, shape, 0) if service and not service.is_cloud else None

    def ask_service(
        self, service: ChatService, prompt: str, data: object, shape: type[Shape], cloud_calls: int
    ) -> Shape | None:
        """A cloud may be given only words that the detector passed.

        It is not asked once the last hour has had `cloud_calls`, so that lesser work leaves room for the rest.
        """
        settings = self._settings.current.analysis
        most = min(cloud_calls, CLOUD_CALLS_AN_HOUR) if service.is_cloud else None
        self._thread.was_reached = True
        try:
            answer = shape.model_validate_json(self._chat.read(service, request_for(prompt, data, shape), most).text)
        except OverHourlyLimit:
            self._thread.was_reached = False
            log.info("%s was not asked: the last hour has had %s calls", service.name, most)
        except ChatFailed as error:
            self._rest(settings, str(error))
        except ValidationError:
            self._rest(settings, f"{service.model} gave a broken answer. Try another {service.model_setting}.")
        else:
            self._publish(HealthChanged("language model", None))
            return answer
        return None

    def _notice(self, event: Event) -> None:
        """A fault belongs to the settings that it happened with, and with the model off no answer would clear it."""
        resting = self._resting
        if isinstance(event, SettingsChanged) and resting and resting[0] != self._settings.current.analysis:
            self._resting = None
            self._publish(HealthChanged("language model", None))

    def _rest(self, settings: AnalysisSettings, problem: str | None) -> None:
        if problem:
            log.info("The language model is unavailable")
        self._resting = settings, time.monotonic() + REST_SECONDS
        self._publish(HealthChanged("language model", problem and f"The built-in detector decides for now. {problem}"))

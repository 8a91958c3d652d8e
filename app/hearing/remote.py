"""The remote speech service, if one is chosen: paid for through the ledger, and rested after a fault."""

import logging
import time
from typing import TYPE_CHECKING

from autoclawd.app.events import Bus, Event, HealthChanged, SettingsChanged
from autoclawd.app.ledger import Ledger, OverBudget
from autoclawd.app.providers.remote_speech import REST_SECONDS, RemoteFault, SpeechService, chosen_service, transcribe
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.keys import Keys

if TYPE_CHECKING:
    from autoclawd.app.providers.whisper import Audio

log = logging.getLogger(__name__)


class RemoteSpeech:
    """Transcribes an utterance at the remote service, while that is chosen and working."""

    def __init__(self, settings: SettingsFile, keys: Keys, ledger: Ledger, bus: Bus) -> None:
        self._settings = settings
        self._keys = keys
        self._ledger = ledger
        self._publish = bus.publish
        self._resting: tuple[SpeechService, float] | None = None
        bus.subscribe(self._notice)

    @property
    def service(self) -> SpeechService | None:
        return chosen_service(self._settings.current.speech)

    def transcribe(self, audio: "Audio", seconds: float, language: str | None, hint: str) -> str | None:
        """None when the local model has to do it."""
        service = self.service
        resting = self._resting
        if resting and resting[0] == service and time.monotonic() < resting[1]:
            return None
        try:
            text = self._paid_for(service, audio, seconds, language, hint) if service else None
        except (RemoteFault, OverBudget) as fault:
            assert service
            log.warning("Remote speech failed (%s)", type(fault).__name__)
            self._resting = service, time.monotonic() + getattr(fault, "rest_seconds", REST_SECONDS)
            self._publish(HealthChanged("remote speech", f"{fault} Speech is transcribed here meanwhile."))
            return None
        if resting:
            self._resting = None
            self._publish(HealthChanged("remote speech", None))
        return text

    def _notice(self, event: Event) -> None:
        """A fault belongs to the service that it happened with, which may never be asked again."""
        resting = self._resting
        if isinstance(event, SettingsChanged) and resting and resting[0] != self.service:
            self._resting = None
            self._publish(HealthChanged("remote speech", None))

    def _paid_for(self, service: SpeechService, audio: "Audio", seconds: float, language: str | None, hint: str) -> str:
        reservation = self._ledger.reserve("speech", service.host, service.cost_usd(seconds))
        cost = 0.0
        try:
            text = transcribe(service, self._keys.get(service.provider), audio, language, hint)
            cost = reservation.usd
            return text
        finally:
            self._ledger.settle(reservation, cost)

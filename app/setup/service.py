"""The steps of set-up that download, install and try things."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.setup import MicrophoneTest, SetupJob, SpeechChoice
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.events import Bus
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.hearing.transcriber import Transcriber
from autoclawd.app.ledger import Ledger
from autoclawd.app.providers import ollama
from autoclawd.app.providers.anthropic_credentials import Credentials, anthropic_credentials
from autoclawd.app.providers.whisper_files import ensure_model
from autoclawd.app.setup.jobs import Progress, SetupJobs
from autoclawd.app.setup.ollama_server import OllamaServer
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.keys import Keys


class Setup:
    """Carries out the steps of the first run."""

    def __init__(
        self,
        *,
        settings: SettingsFile,
        ledger: Ledger,
        environment: Mapping[str, str],
        sound: SoundDevices,
        switch: HearingSwitch,
        transcriber: Transcriber,
        bus: Bus,
        jobs: SetupJobs,
        ollama_server: OllamaServer,
    ) -> None:
        self._settings = settings
        self._ledger = ledger
        self._environment = environment
        self._bus = bus
        self._hearing = sound, switch, transcriber
        self.jobs = jobs
        self.ollama = ollama_server

    def get_speech_model(self) -> Path | None:
        return self.jobs.run(SetupJob.SPEECH, partial(ensure_model, self._settings.current.hearing.model_in_use))

    def choose_speech_model(self) -> SpeechChoice | None:
        from autoclawd.app.setup.speech_choice import choose_speech_model

        if variable := self._settings.variable("hearing.model"):
            raise UserError(f"{variable} chooses the speech model. Unset it, and try again.")
        is_english = self._settings.current.hearing.language == "en"
        choice = self.jobs.run(SetupJob.SPEECH, partial(choose_speech_model, is_english))
        if choice is None:
            return None
        self._settings.set("hearing.english_model", is_english)
        self._settings.set("hearing.model", choice.model)
        return replace(choice, model=self._settings.current.hearing.model_in_use)

    def test_microphone(self, seconds: float) -> MicrophoneTest | None:
        from autoclawd.app.setup.microphone import hear_a_sentence

        def hear(_: Progress, cancelled: threading.Event) -> MicrophoneTest:
            return hear_a_sentence(
                *self._hearing, self._settings.current.hearing, seconds, self._bus.publish, cancelled
            )

        return self.jobs.run(SetupJob.MICROPHONE, hear)

    def test_key(self, credentials: Credentials) -> None:
        from autoclawd.app.setup.key import require_accepted

        require_accepted(credentials, self._environment, self._ledger)

    def credentials(self, keys: Keys) -> Credentials | None:
        return anthropic_credentials(keys, self._environment)

    def probe_runs(self, keys: Keys) -> str:
        from autoclawd.app.setup.run_access import described

        return described(self._settings.current, keys, self._environment)

    def install_ollama(self) -> None:
        from autoclawd.app.setup.ollama_install import install

        releases = self._settings.current.startup.ollama_releases
        self._note_download(urlsplit(releases).hostname or releases)
        self.jobs.run(SetupJob.INSTALL, partial(install, releases, self.ollama.folder))

    def pull_model(self) -> None:
        analysis = self._settings.current.analysis
        self._note_download(ollama.registry_of(analysis.model))
        self.jobs.run(SetupJob.PULL, partial(ollama.pull, analysis))

    def _note_download(self, host: str) -> None:
        self._ledger.settle(self._ledger.reserve(SpendingPurpose.DOWNLOAD, host, 0), 0)

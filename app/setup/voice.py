"""Enrolling voices, as jobs that show progress and can be cancelled."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.setup import SetupJob
from autoclawd.app.domain.text import plain
from autoclawd.app.domain.voices import OWNER_ID, VoiceStatus
from autoclawd.app.hearing.speakers.models import VoiceModels
from autoclawd.app.services import Services
from autoclawd.app.setup.jobs import Progress, SetupJobs
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.voices import VoiceStore

if TYPE_CHECKING:
    from autoclawd.app.hearing.speakers.enrolment import Enrolment

# The migration that brought voices sets it, in a home that was already in use.
_OFFER = "hearing.voice_offer"


@dataclass(frozen=True)
class VoiceSetup:
    """What set-up, Settings and the command line do with voices."""

    jobs: SetupJobs
    models: VoiceModels
    store: VoiceStore
    flags: FlagStore
    settings: SettingsFile
    services: Services

    def status(self) -> VoiceStatus:
        rows = self.store.all()
        enrolment = self.store.enrolment()
        return VoiceStatus(
            enrolled_at=enrolment.at.astimezone() if enrolment else None,
            microphones=tuple(dict.fromkeys(row.microphone for row in rows if row.microphone)),
            others=tuple(dict.fromkeys(row.name for row in rows if row.speaker_id != OWNER_ID)),
            is_on_offer=enrolment is None and self.flags.get(_OFFER) is not None,
        )

    def enrol(self, files: Sequence[Path], likely_name: str) -> None:
        """`likely_name` is how transcripts may name the owner. It is used unless the settings have a name."""

        def learn(progress: Progress, cancelled: threading.Event) -> bool:
            enrolment = self._enrolment()
            said = enrolment.from_files(files, cancelled) if files else enrolment.from_microphone(progress, cancelled)
            enrolment.enrol_owner(said, cancelled)
            return True

        if self._get_models(files) and self.jobs.run(SetupJob.VOICE, learn):
            self.withdraw_offer()
            self._suggest_name(plain(likely_name))

    def keep(self, name: str, files: Sequence[Path]) -> None:
        def learn(_: Progress, cancelled: threading.Event) -> None:
            enrolment = self._enrolment()
            enrolment.enrol_other(name, enrolment.from_files(files, cancelled))

        if self._get_models(files):
            self.jobs.run(SetupJob.VOICE, learn)

    def withdraw_offer(self) -> None:
        self.flags.set(_OFFER, None)

    def _get_models(self, files: Sequence[Path]) -> bool:
        """False if it was cancelled. It comes first, so that nobody reads aloud in vain."""

        def get(_: Progress, cancelled: threading.Event) -> bool:
            self.models.download(cancelled)
            self.models.finder()
            return True

        for file in files:
            if not file.is_file():
                raise UserError(f"There is no file at {file}. Check the path.")
        return bool(self.jobs.run(SetupJob.VOICE_MODEL, get))

    def _enrolment(self) -> "Enrolment":
        from autoclawd.app.hearing.speakers.enrolment import Enrolment

        return self.services.get(Enrolment)

    def _suggest_name(self, name: str) -> None:
        if name and not (self.settings.current.voice.owner_names or self.settings.variable("voice.owner_names")):
            self.settings.set("voice.owner_names", [name])

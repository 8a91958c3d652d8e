"""The sound of utterances, kept only when the user asks, and only for as long as they ask."""

import threading
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.observations import Observation, Source
from autoclawd.app.domain.secrets import REDACTED
from autoclawd.app.domain.spoken_secrets import CONTEXT_LINES
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, Publish, SettingsChanged
from autoclawd.app.loops import turns
from autoclawd.app.storage.clock import TrustedClock
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.settings_file import SettingsFile

if TYPE_CHECKING:
    from autoclawd.app.providers.whisper import Audio

SWEEP_SECONDS = 900


class KeptAudio:
    """Saves and loads utterances' sound, and deletes it when its time is up."""

    def __init__(
        self, home: Home, observations: ObservationStore, settings: SettingsFile, clock: TrustedClock, bus: Bus
    ) -> None:
        self._home = home
        self._observations = observations
        self._settings = settings
        self._clock = clock
        self._bus = bus

    def keep(self, utterance: Observation, audio: "Audio") -> Observation:
        """The sound of a secret is not kept, even when it is only these words that show it for one."""
        if not self._settings.current.privacy.keep_audio_days:
            return utterance
        earlier = self._observations.before(utterance, (Source.MICROPHONE, Source.SYSTEM_AUDIO), CONTEXT_LINES)
        self._drop([each.id for each in earlier if each.has_audio and REDACTED in each.raw])
        if REDACTED in utterance.raw:
            return utterance
        from autoclawd.app.providers.flac import flac

        self._home.audio.mkdir(exist_ok=True)
        # Marked first, so that no crash can leave a file which the sweep does not know of.
        self._observations.mark_audio([utterance.id], True)
        self._home.sound_of(utterance.id).write_bytes(flac(audio))
        return replace(utterance, has_audio=True)

    def load(self, id: str) -> "Audio":
        import numpy as np

        from autoclawd.app.hearing.recordings import RecordingFile

        if not (id.isdecimal() and self._home.sound_of(id).is_file()):
            raise NotFound("That utterance's sound was not kept. privacy.keep_audio_days keeps it from now on.")
        return np.concatenate(list(RecordingFile(self._home.sound_of(id)).blocks()))

    def sweep(self, moment: datetime) -> None:
        old = self._observations.with_audio(before=moment - timedelta(self._settings.current.privacy.keep_audio_days))
        self._drop(old)

    def _drop(self, ids: list[str]) -> None:
        for id in ids:
            self._home.sound_of(id).unlink(missing_ok=True)
        self._observations.mark_audio(ids, False)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(SettingsChanged) as changed:
            for turn in turns(changed, stop):
                # With no days at all, no clock is needed to tell that it is to go.
                self.sweep(self._clock.believed(now()) if self._settings.current.privacy.keep_audio_days else now())
                turn.next_in = SWEEP_SECONDS

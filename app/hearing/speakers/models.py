"""The voice models: fetched when they are wanted, loaded on first use, and let go after a long silence."""

import threading
import time
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import UserError
from autoclawd.app.providers.voice_files import download, model_file
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.free_memory import give_back_free_memory

if TYPE_CHECKING:
    from autoclawd.app.hearing.speakers.turns import TurnFinder

UNUSED_SECONDS = 300


class VoiceModels:
    """Holds the speaker model and the segmentation model while they are in use."""

    def __init__(self, settings: SettingsFile) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._loaded: tuple[tuple[str, str], TurnFinder] | None = None
        self._used_at = 0.0

    @property
    def names(self) -> tuple[str, str]:
        voice = self._settings.current.voice
        return voice.model, voice.segmentation_model

    @property
    def is_here(self) -> bool:
        return model_file(self.names[0]).is_file()

    def download(self, stop: threading.Event) -> None:
        for name in self.names:
            download(name, stop)

    def finder(self) -> "TurnFinder":
        """It downloads nothing, so live speech never waits for the network."""
        names = self.names
        with self._lock:
            if self._loaded is None or self._loaded[0] != names:
                self._loaded = names, _load(*names)
            self._used_at = time.monotonic()
            return self._loaded[1]

    def let_go_if_unused(self, moment: float) -> float | None:
        """Gives the seconds after which to ask again, unless they are not loaded. `moment` is monotonic time."""
        with self._lock:
            if self._loaded and moment >= self._used_at + UNUSED_SECONDS:
                self._loaded = None
                give_back_free_memory()
            return self._used_at + UNUSED_SECONDS - moment if self._loaded else None


def _load(speaker_model: str, segmentation_model: str) -> "TurnFinder":
    for name in (speaker_model, segmentation_model):
        if not model_file(name).is_file():
            raise UserError(f"The voice model {name} is not on this computer. Check the voice settings.")
    from autoclawd.app.hearing.speakers.turns import TurnFinder
    from autoclawd.app.providers.voice_models import SpeakerEmbedder, SpeakerSegmenter

    return TurnFinder(SpeakerSegmenter(model_file(segmentation_model)), SpeakerEmbedder(model_file(speaker_model)))

"""The voice models: fetched when they are wanted, and loaded on use."""

import threading
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import UserError
from autoclawd.app.providers.on_demand import OnDemand
from autoclawd.app.providers.voice_files import download, model_file
from autoclawd.app.storage.settings_file import SettingsFile

if TYPE_CHECKING:
    from autoclawd.app.hearing.speakers.turns import TurnFinder


class VoiceModels:
    """Holds the speaker model and the segmentation model while they are in use."""

    def __init__(self, settings: SettingsFile) -> None:
        self._settings = settings
        self.model = OnDemand(_load)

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
        return self.model.get(self.names)


def _load(names: tuple[str, str]) -> "TurnFinder":
    speaker_model, segmentation_model = names
    for name in names:
        if not model_file(name).is_file():
            raise UserError(f"The voice model {name} is not on this computer. Check the voice settings.")
    from autoclawd.app.hearing.speakers.turns import TurnFinder
    from autoclawd.app.providers.voice_models import SpeakerEmbedder, SpeakerSegmenter

    return TurnFinder(SpeakerSegmenter(model_file(segmentation_model)), SpeakerEmbedder(model_file(speaker_model)))

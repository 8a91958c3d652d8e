"""The step that enrols the owner's voice."""

from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.settings.voice import VoicePanel
from autoclawd.ui.setup.step import SetupStep, card
from autoclawd.ui.state import AppState


class VoiceStep(SetupStep):
    """It is done once a voice is enrolled."""

    name = "Your voice"

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__(state, bridge)
        self._panel = VoicePanel(bridge)
        self._panel.enrolment_shown.connect(self._mark)
        self._lay_out(
            "Your voice",
            "Read aloud for about 20 seconds, and from then on only your voice starts a run or gets an answer. "
            "The sound is neither stored nor sent. Only numbers that describe the voice are kept, on this machine.",
            card(self._panel),
        )

    def refresh(self) -> None:
        self._panel.refresh()

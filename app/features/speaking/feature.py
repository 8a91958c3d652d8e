"""What this feature adds to the app."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autoclawd.app.feature import Feature
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from autoclawd.app.loops import Loop
    from autoclawd.app.settings.section import FeatureSettings


class SpeakingFeature(Feature):
    """Says the pill's answers and reminders aloud."""

    def settings(self) -> FeatureSettings:
        from autoclawd.app.features.speaking.settings import SETTINGS

        return SETTINGS

    def loops(self, services: Services) -> dict[str, Loop]:
        from autoclawd.app.features.speaking.announcer import Announcer

        return {"speaking": services.get(Announcer).loop}


FEATURE = SpeakingFeature()

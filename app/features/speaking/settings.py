"""Settings for what is said aloud."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.settings.restore_rules import NEVER_SWITCHED_ON
from autoclawd.app.settings.section import FeatureSection, FeatureSettings, Section


class SpeakingSettings(Section):
    """Which of the pill's words are also spoken."""

    answers: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False, title="Speak answers", description="Say the pill's answers aloud, except in calls and while presenting."
    )
    reminders: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False, title="Speak reminders", description="Say reminders aloud too, unless hearing is paused."
    )


SETTINGS = FeatureSettings(FeatureSection("speaking", "Spoken replies", SpeakingSettings, before="speech"))

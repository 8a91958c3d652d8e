"""Settings for learning chores."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.settings.restore_rules import (
    LOWER_WINS,
)
from autoclawd.app.settings.section import FeatureSection, FeatureSettings, Section


class LearningSettings(Section):
    """Whether habits are looked for."""

    notice_habits: Annotated[bool, LOWER_WINS] = Field(
        True,
        title="Notice habits",
        description="While the screen is read, keep two weeks of app and site names, and offer to learn what recurs.",
    )


SETTINGS = FeatureSettings(FeatureSection("learning", "Learning", LearningSettings, before="keep"))

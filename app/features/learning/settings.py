"""Settings for learning chores."""

from pydantic import Field

from autoclawd.app.settings.section import Section


class LearningSettings(Section):
    notice_habits: bool = Field(
        True,
        title="Notice habits",
        description="While the screen is read, keep two weeks of app and site names, and offer to learn what recurs.",
    )

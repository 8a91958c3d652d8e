"""Settings for calls and their notes."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.settings.restore_rules import LISTS_JOIN, LOWER_WINS, NEVER_SWITCHED_ON
from autoclawd.app.settings.section import FeatureSection, FeatureSettings, Section, keep_days


class MeetingSettings(Section):
    """When notes are offered, and who may write them."""

    notice_calls: Annotated[bool, LOWER_WINS] = Field(
        True, title="Notice calls", description="Offer to take notes when another app takes the microphone."
    )
    ignored_apps: Annotated[tuple[str, ...], LISTS_JOIN] = Field(
        (), title="Apps that are not calls", description="Their use of the microphone brings no offer."
    )
    cloud_writes: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False,
        title="Let a cloud write the notes",
        description="If analysis.provider is a cloud, send it each meeting's whole transcript.",
    )


SETTINGS = FeatureSettings(
    FeatureSection("meetings", "Meetings", MeetingSettings, before="keep"),
    keep={"meeting_days": keep_days(0, "Meeting notes", "Days to keep them, with the sentences that they quote.")},
)

"""Settings for what is noticed, and how long it is kept."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.domain.quiet_hours import QuietHours, quieter
from autoclawd.app.settings.restore_rules import (
    HIGHER_WINS,
    LOWER_WINS,
    OnRestore,
)
from autoclawd.app.settings.section import Section, keep_days, readable_by


class PrivacySettings(Section):
    """When nothing is heard or shown, and whether sound is kept."""

    quiet_hours: Annotated[str, readable_by(QuietHours.parse), OnRestore(quieter)] = Field(
        "", title="Quiet hours", description="The microphone is closed between these times, as in 22:00-07:00."
    )
    pause_when_locked: Annotated[bool, HIGHER_WINS] = Field(
        True, title="Pause when locked", description="While the screen is locked."
    )
    hide_in_full_screen: Annotated[bool, HIGHER_WINS] = Field(
        True, title="Hide in full screen", description="No words or toasts are shown over a full-screen app."
    )
    hide_from_screen_shares: Annotated[bool, HIGHER_WINS] = Field(
        True,
        title="Hide from screen shares",
        description="Ask macOS or Windows to leave the pill and toasts out of captures. Not every system obeys.",
    )
    keep_audio_days: Annotated[float, LOWER_WINS] = Field(
        0, ge=0, le=3650, title="Keep sound", description="Days to keep it for playing back. 0 deletes it all."
    )


class KeepSettings(Section):
    """The age at which each kind of thing is erased. Features add limits of their own."""

    talk_days: float = keep_days(
        0, "Talk", "Days to keep what was said. Its facts and tasks stay, without their quotes."
    )
    clipboard_days: float = keep_days(7, "Clipboard", "Days to keep what was copied.")
    screen_days: float = keep_days(30, "Screen", "Days to keep the text that was read from it.")
    screenshot_days: float = keep_days(7, "Screenshots", "Days to keep them.")
    episode_days: float = keep_days(0, "Places and songs", "Days to keep them.")
    answer_days: float = keep_days(0, "Questions and answers", "Days to keep them.")
    task_days: float = keep_days(0, "Closed tasks", "Days to keep them, with their runs.")

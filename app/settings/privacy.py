"""Settings for what is noticed, and how long it is kept."""

from typing import Annotated, Any

from pydantic import Field

from autoclawd.app.domain.quiet_hours import QuietHours
from autoclawd.app.features.surroundings.values import NamedNetwork
from autoclawd.app.settings.section import Section, readable_by


class PrivacySettings(Section):
    quiet_hours: Annotated[str, readable_by(QuietHours.parse)] = Field(
        "", title="Quiet hours", description="The microphone is closed between these times, as in 22:00-07:00."
    )
    pause_when_locked: bool = Field(True, title="Pause when locked", description="While the screen is locked.")
    hide_in_full_screen: bool = Field(
        True, title="Hide in full screen", description="No words or toasts are shown over a full-screen app."
    )
    keep_audio_days: float = Field(
        0, ge=0, le=3650, title="Keep sound", description="Days to keep it for playing back. 0 keeps and leaves none."
    )


class SurroundingsSettings(Section):
    clipboard: bool = Field(
        False, title="Clipboard", description="Keep copied text, unless it is marked as a secret or looks like one."
    )
    song: bool = Field(False, title="Songs", description="Keep the title and artist of what your player plays.")
    fingerprint: bool = Field(
        False, title="Songs by sound", description="Send Shazam a fingerprint when what is heard may be music."
    )
    place: bool = Field(False, title="Places", description="Keep arrivals at the Wi-Fi networks that you have named.")
    places: tuple[Annotated[str, readable_by(NamedNetwork.parse)], ...] = Field(
        (), title="Named places", description="Written by `autoclawd places name`."
    )


def _days(default: float, title: str, description: str) -> Any:
    return Field(default, ge=0, le=18_000, title=title, description=f"{description} 0 is for ever.")


class KeepSettings(Section):
    talk_days: float = _days(0, "Talk", "Days to keep what was said. Its facts and tasks stay, without their quotes.")
    clipboard_days: float = _days(7, "Clipboard", "Days to keep what was copied.")
    screen_days: float = _days(30, "Screen", "Days to keep the text that was read from it.")
    screenshot_days: float = _days(7, "Screenshots", "Days to keep them.")
    episode_days: float = _days(0, "Places and songs", "Days to keep them.")
    answer_days: float = _days(0, "Questions and answers", "Days to keep them.")
    chat_days: float = _days(0, "Chats", "Days to keep one after its last message, with its files.")
    replay_days: float = _days(90, "Replays", "Days to keep the results of routines.")
    whatsapp_days: float = _days(30, "WhatsApp chats", "Days to keep the bot's messages and its log.")
    task_days: float = _days(0, "Closed tasks", "Days to keep them, with their runs.")

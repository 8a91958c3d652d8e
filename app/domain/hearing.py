"""What hearing is doing."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class HearingMode(StrEnum):
    """What is done with the words that are heard."""

    AMBIENT = "ambient"
    TRANSCRIBE = "transcribe"
    SEARCH = "search"


class Hold(StrEnum):
    """The key that is held down to speak."""

    TALK = "talk"
    DICTATION = "dictation"


class HearingState(StrEnum):
    """Whether the microphone is being listened to, and if not, why."""

    OFF = "off"
    PAUSED = "paused"
    STARTING = "starting"
    LISTENING = "listening"
    IMPAIRED = "impaired"
    FAILED = "failed"

    @property
    def is_open(self) -> bool:
        """Whether the microphone is being read."""
        return self in (HearingState.LISTENING, HearingState.IMPAIRED)


@dataclass(frozen=True)
class HearingStatus:
    """`summary` is short enough for the pill; `detail` names the cause and the cure.

    `remote` is the host that speech is sent to, and `is_addressed` that the next words count as said to us.
    While it `is_learning`, talk only explains a recording.
    """

    state: HearingState
    summary: str
    detail: str = ""
    is_addressed: bool = False
    has_system_audio: bool = False
    remote: str | None = None
    is_learning: bool = False


@dataclass(frozen=True, kw_only=True)
class Gap:
    """Time in which hearing was meant to be on, and was not."""

    at: datetime
    seconds: float
    cause: str

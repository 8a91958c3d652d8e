"""Whose voice some words were in, and what that lets them do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from autoclawd.app.domain.rights import Origin

OWNER_LABEL = "You"
OWNER_ID = "owner"
NAME_CHARACTERS = 60
# The part of the app under which a fault in the voice models is reported.
VOICE_MODEL_PART = "voice"
_NUMBERED_SPEAKER = re.compile(r"(speaker|participant|person|guest|unknown|user)?[\W_]*(\d*|[a-z])", re.IGNORECASE)


class VoiceMatch(StrEnum):
    """How words compare with the owner's enrolled voice or, in a transcript, with the owner's name.

    `BRIEF` sounds like the owner, but is too short to rely on. `UNCHECKED` means that the model could not be used.
    """

    OWNER = "owner"
    BRIEF = "brief"
    UNSURE = "unsure"
    OTHER = "other"
    UNCHECKED = "unchecked"

    @property
    def is_owner(self) -> bool | None:
        return {VoiceMatch.OWNER: True, VoiceMatch.OTHER: False}.get(self)


@dataclass(frozen=True, kw_only=True)
class Attribution:
    """Who said something. `speaker` is the best guess at a name, and `voice` alone decides what the words may do.

    Lines with one `speaker_id` were in one voice. `voice` is None if the owner's is not enrolled.
    """

    speaker: str | None = None
    speaker_id: str | None = None
    voice: VoiceMatch | None = None

    @property
    def colleague(self) -> str | None:
        """The speaker, if it is known who the owner is, and this is someone else."""
        return self.speaker if self.voice and self.speaker_id != OWNER_ID and self.speaker != OWNER_LABEL else None


@dataclass(frozen=True, kw_only=True)
class VoiceStatus:
    """`microphones` are those on which push-to-talk has added to the owner's voice, and `others` the kept voices.

    It `is_on_offer` to someone who upgraded, until they answer.
    """

    enrolled_at: datetime | None
    microphones: tuple[str, ...]
    others: tuple[str, ...]
    is_on_offer: bool


def origin_in_voice(origin: Origin, voice: VoiceMatch | None) -> Origin:
    """Push-to-talk is the owner's whoever speaks, since the key is the proof."""
    is_braked = origin in (Origin.ADDRESSED, Origin.OVERHEARD) and voice not in (None, VoiceMatch.OWNER)
    return Origin.UNRECOGNISED if is_braked else origin


def is_a_name(speaker: str) -> bool:
    """As against "You" and "Speaker 2"."""
    return not is_the_owners_name(speaker, ()) and not _NUMBERED_SPEAKER.fullmatch(speaker)


def is_the_owners_name(speaker: str, owner_names: Sequence[str]) -> bool:
    """The whole name has to match, since a meeting may have another Alex."""
    return speaker.casefold() in {"me", OWNER_LABEL.casefold(), *(name.casefold() for name in owner_names)}

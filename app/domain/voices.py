"""Whose voice some words were in, and what that lets them do."""

import re
from dataclasses import dataclass
from enum import StrEnum

from autoclawd.app.domain.rights import Origin

OWNER_LABEL = "You"
OWNER_ID = "owner"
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
        return self.speaker if self.voice and self.speaker_id != OWNER_ID else None


def origin_in_voice(origin: Origin, voice: VoiceMatch | None) -> Origin:
    """Push-to-talk is the owner's whoever speaks, since the key is the proof."""
    is_braked = origin in (Origin.ADDRESSED, Origin.OVERHEARD) and voice not in (None, VoiceMatch.OWNER)
    return Origin.UNRECOGNISED if is_braked else origin


def is_a_name(speaker: str) -> bool:
    """As against "You" and "Speaker 2"."""
    return speaker != OWNER_LABEL and not _NUMBERED_SPEAKER.fullmatch(speaker)

"""Observations: the one kind of evidence, at which everything derived points."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.voices import Attribution


class ObservationKind(StrEnum):
    """What an observation is a record of."""

    UTTERANCE = "utterance"
    CLIPBOARD = "clipboard"
    PLACE = "place"
    SONG = "song"
    SCREEN = "screen"
    SCREENSHOT = "screenshot"


class Source(StrEnum):
    """The input through which an observation came."""

    MICROPHONE = "microphone"
    SYSTEM_AUDIO = "system_audio"
    FILE = "file"
    TYPED = "typed"
    SURROUNDINGS = "surroundings"
    SCREEN = "screen"


TALK = (Source.MICROPHONE, Source.SYSTEM_AUDIO, Source.FILE, Source.TYPED)


class PipelineStage(StrEnum):
    """The last stage that has finished with an observation."""

    STORED = "stored"
    CLEANED = "cleaned"
    ANALYSED = "analysed"


class UtterancePurpose(StrEnum):
    """How far the pipeline may take an observation.

    `ANSWER` looks for questions, and never for tasks. The tasks that `DIGEST` finds interrupt nobody.
    """

    TRANSCRIBE = "transcribe"
    ANSWER = "answer"
    DIGEST = "digest"
    PROPOSE = "propose"
    RUN = "run"


FOR_TASKS = (UtterancePurpose.DIGEST, UtterancePurpose.PROPOSE, UtterancePurpose.RUN)


@dataclass(frozen=True, kw_only=True)
class Words(Attribution):
    """Something said or typed, before it is stored. `start` and `end` are seconds into a recording."""

    raw: str
    start: float | None = None
    end: float | None = None
    language: str | None = None

    def by(self, who: Attribution) -> "Words":
        return replace(self, speaker=who.speaker, speaker_id=who.speaker_id, voice=who.voice)


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """Where words came from. `at` is when they were said or, if they have a `start`, when that was zero."""

    origin: Origin
    source: Source
    source_name: str | None = None
    session: str
    purpose: UtterancePurpose
    at: datetime


@dataclass(frozen=True, kw_only=True)
class Observation(Words, Provenance):
    """Stored words. `at` is when these very words began, and `text` is `raw` until they are cleaned.

    `is_owner` is None if that is unsure, or if the owner's voice is not enrolled.
    """

    id: str
    kind: ObservationKind
    text: str
    stage: PipelineStage
    analysed_by: str | None
    has_audio: bool = False
    conversation_id: str | None = None
    is_owner: bool | None = None

    @property
    def is_command(self) -> bool:
        """Said to AutoClawd, as an order or a question. It tells nothing about the world."""
        return self.analysed_by == "command"

"""Settings for hearing and for speaking to it."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from autoclawd.app.domain.hearing import HearingMode
from autoclawd.app.domain.hot_words import HotWord
from autoclawd.app.settings.restore_rules import (
    NEVER_SWITCHED_ON,
)
from autoclawd.app.settings.section import USERS_WORDS, Section, readable_by

TINY_WHISPER, BASE_WHISPER, SMALL_WHISPER = "openai/whisper-tiny", "openai/whisper-base", "openai/whisper-small"
MEASURED_WHISPERS = (TINY_WHISPER, BASE_WHISPER, SMALL_WHISPER)


def english_version(model: str) -> str:
    return f"{model}.en" if model in MEASURED_WHISPERS else model


class HearingSettings(Section):
    """What is listened to, and how it becomes text on this machine."""

    enabled: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False, title="Microphone", description="Listen for things to do."
    )
    mode: HearingMode = Field(
        HearingMode.AMBIENT, title="Mode", description="Ambient finds tasks; transcribe only writes; search answers."
    )
    microphone: str = Field(
        "", title="Device", description="The default prefers a built-in microphone to a Bluetooth headset."
    )
    system_audio: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False, title="System audio", description="Also hear calls and videos. Their words never start a run."
    )
    model: str = Field(
        BASE_WHISPER,
        min_length=1,
        title="Speech model",
        description="A Whisper model: a hub name or a folder, in Transformers or CTranslate2 form.",
    )
    language: str = Field(
        "auto", pattern="^(auto|[a-z]{2,3})$", title="Language", description="A code such as en, or auto to detect it."
    )
    english_model: bool = Field(
        False,
        title="English-only model",
        description="While the language is en, use the more accurate English version of a tiny, base or small Whisper.",
    )
    words: Annotated[tuple[str, ...], USERS_WORDS] = Field(
        (), title="Your words", description="Names and terms that are misheard, separated by commas."
    )
    silence_seconds: float = Field(
        10, gt=0, le=600, title="Session gap", description="Seconds of quiet that end a session."
    )

    @property
    def model_in_use(self) -> str:
        return english_version(self.model) if self.english_model and self.language == "en" else self.model


class SpeechProvider(StrEnum):
    """Who is given the sound to transcribe."""

    LOCAL = "local"
    GROQ = "groq"
    OPENAI = "openai"


class SpeechSettings(Section):
    """The service that transcribes in place of the local Whisper."""

    provider: SpeechProvider = Field(
        SpeechProvider.LOCAL,
        title="Transcribed by",
        description="A service is sent the sound of everything said. OpenAI can be any address with its API.",
    )
    url: str = Field(
        "",
        pattern=r"^(https?://\S+)?$",
        title="Service address",
        description="An http:// or https:// address, usually ending in /v1. Empty means the provider's own.",
    )
    model: str = Field("", title="Service model", description="Empty means the provider's usual one.")


class VoiceSettings(Section):
    """Whose voices are told apart, and the phrases that mark words as meant for AutoClawd."""

    wake_phrase: Annotated[str, USERS_WORDS] = Field(
        "Hey Dot", max_length=60, title="Wake phrase", description="What follows it is meant for AutoClawd."
    )
    hot_words: Annotated[tuple[Annotated[str, readable_by(HotWord.parse)], ...], USERS_WORDS] = Field(
        (),
        title="Hot words",
        description="As in: ship it = task shop, note to self = todo. Others are ask, replay, pause, cancel, clear.",
    )
    owner_names: Annotated[tuple[str, ...], USERS_WORDS] = Field(
        (),
        title="Your names",
        description="As transcripts write them. Once your voice is enrolled, only lines under these can start a run.",
    )
    label_speakers: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False, title="Label speakers", description="Tell speakers apart even while no voice is enrolled."
    )
    model: str = Field(
        "Wespeaker/wespeaker-voxceleb-resnet34-LM",
        min_length=1,
        title="Voice model",
        description="A WeSpeaker model: a hub name, or a file that onnxruntime opens. After a change, enrol again.",
    )
    segmentation_model: str = Field(
        "onnx-community/pyannote-segmentation-3.0",
        min_length=1,
        title="Speaker change model",
        description="pyannote's segmentation model: a hub name, or a file that onnxruntime opens.",
    )

"""What set-up finds, and the long jobs that it does."""

from dataclasses import dataclass
from enum import StrEnum


class SetupJob(StrEnum):
    """A long step of set-up, which reports progress and can be cancelled."""

    SPEECH = "speech"
    MICROPHONE = "microphone"
    VOICE_MODEL = "voice_model"
    VOICE = "voice"
    INSTALL = "install"
    PULL = "pull"

    @property
    def label(self) -> str:
        """That of its `WorkProgressed` events."""
        return {
            SetupJob.SPEECH: "Getting the speech model",
            SetupJob.MICROPHONE: "Testing the microphone",
            SetupJob.VOICE_MODEL: "Getting the voice model",
            SetupJob.VOICE: "Learning the voice. At the microphone, talk or read anything aloud",
            SetupJob.INSTALL: "Installing Ollama",
            SetupJob.PULL: "Pulling the language model",
        }[self]


class OllamaState(StrEnum):
    """How near Ollama is to being able to answer with the chosen model."""

    OFF = "off"
    ABSENT = "absent"
    STOPPED = "stopped"
    UNREACHABLE = "unreachable"
    NO_MODEL = "no_model"
    READY = "ready"


@dataclass(frozen=True)
class OllamaStatus:
    """`UNREACHABLE` is one on another machine, which cannot be installed or started from here."""

    state: OllamaState
    url: str
    model: str


@dataclass(frozen=True, kw_only=True)
class ReaderOffer:
    """A cloud that could read likely tasks with a key that the user has. `day_usd` is for three hours of talk."""

    provider: str
    name: str
    model: str
    destination: str
    day_usd: float
    is_chosen: bool


@dataclass(frozen=True)
class SpeechChoice:
    """A Whisper model, and the `seconds` that it took on this machine for five seconds of speech."""

    model: str
    seconds: float


@dataclass(frozen=True)
class MicrophoneTest:
    """`words` is empty if there was no speech, or there is no speech model yet."""

    has_sound: bool
    has_speech: bool
    words: str = ""


@dataclass(frozen=True, kw_only=True)
class Permission:
    """`is_granted` is None while the system has not asked. `opener` shows its place in the system's settings."""

    name: str
    use: str
    is_granted: bool | None
    is_optional: bool = False
    opener: tuple[str, ...] = ()

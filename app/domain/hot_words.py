"""The user's own hot words, written as `PHRASE = ACTION` or `PHRASE = ACTION PROJECT`. `replay` names a routine."""

from dataclasses import dataclass
from enum import StrEnum


class VoiceCommand(StrEnum):
    """What a hot word, or a command after the wake phrase, makes the app do."""

    TASK = "task"
    TODO = "todo"
    ASK = "ask"
    PAUSE = "pause"
    CANCEL = "cancel"
    CLEAR = "clear"
    FORGET = "forget"
    REPLAY = "replay"


# These only make things safer.
OPEN_TO_ANYONE = (VoiceCommand.PAUSE, VoiceCommand.CANCEL, VoiceCommand.CLEAR)


@dataclass(frozen=True)
class HotWord:
    """A phrase that the user has bound to a voice command."""

    phrase: str
    command: VoiceCommand
    project: str | None = None

    @classmethod
    def parse(cls, text: str) -> "HotWord":
        phrase, _, meaning = text.partition("=")
        command, _, project = meaning.strip().partition(" ")
        if not any(map(str.isalpha, phrase)) or command.lower() not in list(VoiceCommand):
            raise ValueError(f"write each as PHRASE = ACTION [PROJECT], with an action from {', '.join(VoiceCommand)}")
        return cls(phrase.strip(), VoiceCommand(command.lower()), project.strip() or None)

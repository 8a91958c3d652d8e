"""Speaking on macOS, through `say`."""

from collections.abc import Callable

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.system_voice import speak_through


class MacVoice:
    """The voice that is chosen under Spoken Content."""

    def say(self, text: str, is_interrupted: Callable[[], bool]) -> None:
        # What stands in double brackets is a command to the synthesiser.
        if speak_through(("/usr/bin/say", "--input-file=-"), text.replace("[", " "), is_interrupted):
            raise UserError(
                "macOS could not speak. Choose a voice in System Settings > Accessibility > Spoken Content."
            )

"""Speaking on Linux, through speech-dispatcher."""

import shutil
import subprocess
from collections.abc import Callable
from contextlib import suppress

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.system_voice import speak_through

_STOPPING_SECONDS = 2


class SpeechDispatcher:
    """The voice that the user's speech-dispatcher is set to."""

    def say(self, text: str, is_interrupted: Callable[[], bool]) -> None:
        if not shutil.which("spd-say"):
            raise UserError("Speaking needs speech-dispatcher. Run: sudo apt-get install speech-dispatcher")
        command = ("spd-say", "--pipe-mode", "--wait", "--application-name", "AutoClawd")
        # A line that begins with "!-!" is a command to it.
        status = speak_through(command, text.lstrip("!"), is_interrupted)
        if status is None:
            # The server speaks on after its client has gone.
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(("spd-say", "--cancel"), capture_output=True, timeout=_STOPPING_SECONDS, check=False)
        elif status:
            raise UserError("speech-dispatcher could not speak. To see why, run: spd-say hello")

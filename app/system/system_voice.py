"""The system's own voice, for answers and reminders."""

import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol

LOOK_SECONDS = 0.03


class SystemVoice(Protocol):
    """Text to speech, through the default output."""

    def say(self, text: str, is_interrupted: Callable[[], bool]) -> None:
        """Speak one line, and return once it is quiet again. Raises UserError, with the cure, if it cannot speak."""


def speak_through(command: Sequence[str], text: str, is_interrupted: Callable[[], bool]) -> int | None:
    """The exit status of a program that speaks its input, or None if it was cut short.

    The words are no argument, which any user of the machine could read.
    """
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, bufsize=0) as process:
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(f"{text}\n".encode())
        while not is_interrupted():
            with suppress(subprocess.TimeoutExpired):
                return process.wait(LOOK_SECONDS)
        process.kill()
        return None

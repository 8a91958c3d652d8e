"""Sound on Windows."""

from functools import cached_property
from typing import TYPE_CHECKING

from autoclawd.app.domain.sound import InputDevice
from autoclawd.app.system.sound import PORTAUDIO, Program, SoundState
from autoclawd.app.system.sound_poll import SoundPoll

if TYPE_CHECKING:
    from autoclawd.app.system.windows.core_audio import WindowsCoreAudio

_PERMISSION = "Allow desktop apps in Settings > Privacy & security > Microphone, and close any program that holds it."


class WindowsSound:
    """Lists sound devices on Windows, and gives the commands that record and play."""

    def __init__(self) -> None:
        self._poll = SoundPoll(lambda: self._core_audio.read(), "Restart the Windows Audio service.")

    @cached_property
    def _core_audio(self) -> "WindowsCoreAudio":
        from autoclawd.app.system.windows.core_audio import WindowsCoreAudio

        return WindowsCoreAudio()

    def survey(self) -> SoundState:
        return self._poll.survey()

    def recorder(self, microphone: InputDevice, tag: str) -> Program:
        # The other host APIs cut names short, and MME moves a stream to another device unasked.
        return Program(PORTAUDIO, ("--host=WASAPI", f"--device={microphone.name}", f"--if-refused={_PERMISSION}"))

    def output_recorder(self, output: str, tag: str) -> Program:
        return Program("autoclawd.app.system.windows.system_audio")

    def player(self) -> Program:
        return Program(PORTAUDIO)

    def close(self) -> None:
        self._poll.close()

"""Sound on macOS."""

from functools import cached_property

from autoclawd.app.domain.sound import InputDevice
from autoclawd.app.system.macos.core_audio import MacCoreAudio
from autoclawd.app.system.macos.responsible_app import allow_in
from autoclawd.app.system.sound import PORTAUDIO, Program, SoundState
from autoclawd.app.system.sound_poll import SoundPoll


class MacSound:
    """Lists sound devices on macOS, and gives the commands that record and play."""

    def __init__(self) -> None:
        self._poll = SoundPoll(lambda: self._core_audio.read(), "Run: sudo killall coreaudiod")

    @cached_property
    def _core_audio(self) -> MacCoreAudio:
        return MacCoreAudio()

    def survey(self) -> SoundState:
        return self._poll.survey()

    def recorder(self, microphone: InputDevice, tag: str) -> Program:
        return Program(PORTAUDIO, (f"--device={microphone.name}", f"--if-refused={allow_in('Microphone')}"))

    def output_recorder(self, output: str, tag: str) -> Program:
        return Program("autoclawd.app.system.macos.system_audio")

    def player(self) -> Program:
        return Program(PORTAUDIO)

    def close(self) -> None:
        self._poll.close()

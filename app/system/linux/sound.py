"""Sound on Linux: through the pulse server where there is one, and plain ALSA where there is not."""

import json
import os
import time
from pathlib import Path
from typing import TYPE_CHECKING

from autoclawd.app.domain.sound import NO_SOUND_SERVER, InputDevice, SoundFault
from autoclawd.app.system.linux import alsa
from autoclawd.app.system.linux.pulse_graph import OWNER, TAG
from autoclawd.app.system.sound import PORTAUDIO, Program, SoundState
from autoclawd.app.system.sound_poll import other_apps

if TYPE_CHECKING:
    from autoclawd.app.system.linux.pulse import Pulse

ANSWER_SECONDS = 1.5
_SECOND_ANSWER_SECONDS = 0.3
_ALSA_SECONDS = 1
_RESTART = "Run: systemctl --user restart pipewire-pulse (or pulseaudio)"
_THROUGH_SERVER = (
    "--device=pulse",
    "--device=pipewire",
    "--converted",
    "--if-absent=ALSA cannot reach it through the sound server. Run: sudo apt-get install libasound2-plugins",
)


class LinuxSound:
    """Lists sound devices on Linux, and gives the commands that record and play."""

    def __init__(self) -> None:
        self._pulse: Pulse | None = None
        self._has_server = False
        self._is_frozen = False
        self._alsa = SoundState()
        self._alsa_until = 0.0

    def survey(self) -> SoundState:
        if time.monotonic() < self._alsa_until:
            return self._alsa
        try:
            state = self._ask_server()
        except OSError as error:
            self.close()
            self._is_frozen = isinstance(error, TimeoutError)
            if self._is_frozen or self._has_server or _is_server_set_up():
                trouble = "does not answer" if self._is_frozen else "cannot be reached"
                raise SoundFault(NO_SOUND_SERVER, f"The sound server {trouble}. {_RESTART}") from error
            apps = other_apps(alsa.recording_pids())
            self._alsa = SoundState(alsa.microphones(), is_playing=alsa.is_playing(), recording_apps=apps)
            self._alsa_until = time.monotonic() + _ALSA_SECONDS
            return self._alsa
        self._has_server = True
        self._is_frozen = False
        return state

    def recorder(self, microphone: InputDevice, tag: str) -> Program:
        if self._has_server:
            return _recorder(microphone.id, tag)
        converted = ("--converted",) if microphone.id == alsa.DEFAULT else ()
        return Program(PORTAUDIO, (f"--device={alsa.portaudio_name(microphone.id)}", *converted), _labels(tag))

    def output_recorder(self, output: str, tag: str) -> Program:
        return _recorder(output, tag)

    def player(self) -> Program:
        return Program(PORTAUDIO, _THROUGH_SERVER if self._has_server else (), _labels("player"))

    def close(self) -> None:
        if self._pulse:
            self._pulse.close()
            self._pulse = None

    def _ask_server(self) -> SoundState:
        if self._pulse is None:
            try:
                from autoclawd.app.system.linux.pulse import Pulse
            except OSError as error:
                if _is_server_set_up():
                    message = "The sound server's library is missing. Run: sudo apt-get install libpulse0"
                    raise SoundFault(NO_SOUND_SERVER, message) from error
                raise
            self._pulse = Pulse()
        return self._pulse.survey(_SECOND_ANSWER_SECONDS if self._is_frozen else ANSWER_SECONDS)


def _is_server_set_up() -> bool:
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    return bool(os.environ.get("PULSE_SERVER") or (runtime and Path(runtime, "pulse", "native").exists()))


def _recorder(source: str, tag: str) -> Program:
    # To PipeWire's own ALSA plugin, a monitor is its sink with a flag.
    node = source.removesuffix(".monitor")
    flags = {"stream.capture.sink": "true"} if node != source else {}
    return Program(PORTAUDIO, _THROUGH_SERVER, _labels(tag, flags) | {"PULSE_SOURCE": source, "PIPEWIRE_NODE": node})


def _labels(tag: str, pipewire_flags: dict[str, str] | None = None) -> dict[str, str]:
    # PipeWire can be told not to move a stream whose device has gone. PulseAudio has to be watched.
    labels = {"application.name": "AutoClawd", TAG: tag, OWNER: str(os.getpid()), "node.dont-reconnect": "true"}
    return {
        "PULSE_PROP_OVERRIDE": " ".join(f"{name}={value}" for name, value in labels.items()),
        "PIPEWIRE_PROPS": json.dumps(labels | (pipewire_flags or {})),
    }

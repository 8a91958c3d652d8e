"""The machine's microphones and speakers, as blocks of 16 kHz mono sound. Nothing starts until it is used."""

import json
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from autoclawd.app.domain.sound import (
    MICROPHONE_MUTED,
    MICROPHONE_SILENT,
    NO_MICROPHONE,
    NO_SOUND_SERVER,
    NO_SPEAKERS,
    NO_SYSTEM_AUDIO,
    InputDevice,
    SoundFault,
    choose_microphone,
)
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.loops import Joinable, spawn_thread
from autoclawd.app.system.children import child
from autoclawd.app.system.platform import Platform
from autoclawd.app.system.sound import Program, SoundState, SoundSystem

if TYPE_CHECKING:
    from autoclawd.app.providers.whisper import Audio

REST_SECONDS = 2.5
WATCH_SECONDS = 0.5
_UNASKED_SECONDS = 5
_PLAYER_GRACE_SECONDS = 5


@dataclass(frozen=True)
class _Failure:
    """Why a child gave no sound. No other is started for a while, unless the devices change."""

    summary: str
    message: str
    devices: SoundState
    until: float


class SoundDevices:
    """The one way to list, record from and play to the machine's sound devices."""

    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self._lock = threading.Lock()
        self._system: SoundSystem | None = None
        self._failures: dict[str, _Failure] = {}
        self._closed = threading.Event()
        self._watching = threading.Lock()
        self._watcher: Joinable | None = None
        self._players: set[subprocess.Popen[bytes]] = set()
        self._is_playing = False
        self._asked_at = self._surveyed_at = 0.0
        self._fault: SoundFault | None = None
        self.microphone_in_use: str | None = None

    def microphones(self) -> list[InputDevice]:
        """Raises SoundFault when the sound server cannot be asked."""
        return list(self._survey().microphones)

    def microphone(
        self, wanted: str, stop: threading.Event, is_at_rest: Callable[[], bool] = lambda: False
    ) -> Generator["Audio", None, None]:
        """Sound until `stop` is set or the generator is closed; either releases the device.

        It returns early when the stream should be opened afresh, and raises SoundFault when there is no sound.
        A caller that falls too far behind gets what was waiting, then Overrun.
        While it `is_at_rest`, blocks are longer and fewer, which costs less.
        """

        def choose(state: SoundState) -> InputDevice:
            device = choose_microphone(state.microphones, wanted)
            if device.id in state.muted:
                raise SoundFault(MICROPHONE_MUTED, f"{device.name} is muted. Unmute it in the system's sound settings.")
            return device

        device = choose(self._survey())
        tag = new_id()
        program = self._sound_system().recorder(device, tag)
        self.microphone_in_use = device.name
        wording = device.name, NO_MICROPHONE, MICROPHONE_SILENT
        yield from self._stream(program, device.id, tag, lambda state: choose(state).id, wording, stop, is_at_rest)

    def system_audio(
        self, stop: threading.Event, is_at_rest: Callable[[], bool] = lambda: False
    ) -> Generator["Audio", None, None]:
        """As `microphone`, for what the default output plays. It gives zeros while nothing does."""

        def choose(state: SoundState) -> str:
            if state.output is None:
                raise SoundFault(NO_SYSTEM_AUDIO, "No output can be recorded. Connect one, or turn system audio off.")
            return state.output

        output = choose(self._survey())
        tag = new_id()
        program = self._sound_system().output_recorder(output, tag)
        wording = "System audio", NO_SYSTEM_AUDIO, NO_SYSTEM_AUDIO
        yield from self._stream(program, output, tag, choose, wording, stop, is_at_rest)

    def is_playing(self) -> bool:
        """Whether another app is sounding through the speakers, as last seen. It never waits."""
        self._asked_at = time.monotonic()
        if not self._closed.is_set() and self._watching.acquire(blocking=False):
            self._watcher = spawn_thread("sound-watcher", self._watch)
        return self._is_playing

    def is_in_a_call(self) -> bool:
        """Whether another app has a microphone open."""
        try:
            return bool(self._survey().recording_apps)
        except SoundFault:
            return False

    def apps_on_the_microphone(self) -> tuple[str, ...]:
        """Those that are known to be others, by name. Raises SoundFault when the sound server cannot be asked."""
        return tuple(filter(None, self._survey().recording_apps))

    def play(self, audio: "Audio") -> None:
        """Play on the default output, and wait for the end. Raises SoundFault."""
        from autoclawd.app.hearing.capture import RATE

        self._survey()
        program = self._sound_system().player()
        with tempfile.TemporaryDirectory(prefix="autoclawd-") as folder:
            file = Path(folder, "samples")
            file.write_bytes(audio.astype("float32").tobytes())
            with child(program.module, *program.arguments, str(file), variables=program.variables) as process:
                assert process.stdout
                self._players.add(process)
                try:
                    process.wait(len(audio) / RATE + _PLAYER_GRACE_SECONDS)
                    answer = json.loads(process.stdout.readline() or b"{}")
                except subprocess.TimeoutExpired:
                    answer = {}
                finally:
                    self._players.discard(process)
        if "rate" not in answer and not self._closed.is_set():
            cure = answer.get("error", "Check the output in the system's sound settings.")
            raise SoundFault(NO_SPEAKERS, f"The sound could not be played. {cure}")

    def close(self) -> None:
        self._closed.set()
        for player in list(self._players):
            player.kill()
        if self._watcher:
            self._watcher.join()
        with self._lock:
            if self._system:
                self._system.close()

    def _stream(
        self,
        program: Program,
        device: str,
        tag: str,
        choose: Callable[[SoundState], str],
        wording: tuple[str, str, str],
        stop: threading.Event,
        is_at_rest: Callable[[], bool],
    ) -> Generator["Audio", None, None]:
        from autoclawd.app.hearing.capture import Capture, CaptureTarget, DeviceRefused, DeviceStalled

        name, if_refused, if_stalled = wording
        devices = replace(self._survey(), is_playing=False, recording_apps=(), routes=None)
        failure = self._failures.get(device)
        if failure and failure.devices == devices and time.monotonic() < failure.until:
            raise SoundFault(failure.summary, failure.message)
        capture = Capture(CaptureTarget(device, tag, choose), self._survey, is_at_rest)
        try:
            yield from capture.blocks(program, stop)
            return
        except DeviceRefused as cure:
            summary = if_refused
            message = f"{name} could not be opened. {cure}"
        except DeviceStalled:
            summary = if_stalled
            message = f"{name} has stopped giving sound. Check the device and its connection."
        if not capture.has_given_sound:
            self._failures[device] = _Failure(summary, message, devices, time.monotonic() + REST_SECONDS)
        raise SoundFault(summary, message)

    def _sound_system(self) -> SoundSystem:
        with self._lock:
            self._system = self._system or self._platform.sound_system()
            return self._system

    def _survey(self) -> SoundState:
        asked_at = time.monotonic()
        system = self._sound_system()
        with self._lock:
            if self._closed.is_set():
                raise SoundFault(NO_SOUND_SERVER, "AutoClawd is closing.")
            # Threads that queued behind a frozen server share one wait.
            if self._fault and self._surveyed_at > asked_at:
                raise SoundFault(self._fault.summary, str(self._fault))
            try:
                state = system.survey()
            except SoundFault as fault:
                self._fault = fault
                self._is_playing = False
                raise
            finally:
                self._surveyed_at = time.monotonic()
            self._fault = None
            self._is_playing = state.is_playing
            return state

    def _watch(self) -> None:
        """An open stream surveys as its blocks come; this covers the time when none is open."""
        try:
            while not self._closed.is_set() and time.monotonic() - self._asked_at < _UNASKED_SECONDS:
                if time.monotonic() - self._surveyed_at >= WATCH_SECONDS:
                    with suppress(SoundFault):
                        self._survey()
                self._closed.wait(WATCH_SECONDS)
        finally:
            self._watching.release()

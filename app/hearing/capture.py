"""One open stream: the child that holds the device, the thread that reads it, and the watch on both."""

import json
import queue
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import numpy as np
from numpy.typing import NDArray

from autoclawd.app.domain.sound import Overrun
from autoclawd.app.domain.stamps import now
from autoclawd.app.loops import spawn_thread
from autoclawd.app.system.children import child
from autoclawd.app.system.sound import Program, SoundState
from autoclawd.app.system.sound_pipe import BLOCK_SECONDS, block_bytes

RATE = 16_000
STARTING_SECONDS = 10
# A Bluetooth headset changes its profile before it gives a first block.
FIRST_BLOCK_SECONDS = 3
STALL_SECONDS = 1.5
SLEEP_SECONDS = 3
BACKLOG_SECONDS = 30
# While nobody speaks, this many blocks are passed on as one. Most of their cost is that of waking up for them.
BLOCKS_AT_REST = 4
_TICK_SECONDS = 0.5
_DOUBT_SECONDS = 0.3

Samples = NDArray[np.float32]


class DeviceRefused(Exception):
    """The device did not open. The message is the cure."""


class DeviceStalled(Exception):
    """The device gives no more blocks."""


class _Reopen(Exception):
    pass


@dataclass(frozen=True)
class CaptureTarget:
    """The device that a stream is to record, and how to choose it again when the devices change."""

    device: str
    tag: str
    choose: Callable[[SoundState], str]
    """The device that should be open now. Raises SoundFault when there is none."""


class Capture:
    """Yields one device's sound in blocks, and raises if it stalls or is no longer the right device."""

    def __init__(self, target: CaptureTarget, survey: Callable[[], SoundState], is_at_rest: Callable[[], bool]) -> None:
        self._target = target
        self._survey = survey
        self._is_at_rest = is_at_rest
        self._blocks: queue.Queue[Samples | None] = queue.Queue(round(BACKLOG_SECONDS / BLOCK_SECONDS))
        self._ending: Exception | None = None
        self._deadline = time.monotonic() + STARTING_SECONDS
        self._changes: int | None = None
        self._doubted_until = 0.0
        self.has_given_sound = False

    def blocks(self, program: Program, stop: threading.Event) -> Generator[Samples, None, None]:
        """Returns when the stream should be opened afresh. Raises SoundFault, Overrun, Refused or Stalled."""
        with child(program.module, *program.arguments, variables=program.variables) as process, suppress(_Reopen):
            assert process.stdout
            output = process.stdout
            spawn_thread("sound-reader", lambda: self._read(output))
            try:
                while not stop.is_set():
                    if (block := self._next()) is not None:
                        self.has_given_sound = True
                        yield block
            finally:
                self._ending = _Reopen()

    def _next(self) -> Samples | None:
        # By the wall clock, because the monotonic one stops while the machine sleeps.
        before = time.time()
        ending = self._ending
        with suppress(queue.Empty):
            return self._blocks.get(block=ending is None, timeout=_TICK_SECONDS)
        if ending and not isinstance(ending, DeviceRefused | DeviceStalled):
            raise ending
        if time.time() - before > SLEEP_SECONDS:
            raise _Reopen
        # The state of the system explains a failure better than the child can.
        self._confirm_choice()
        if ending:
            raise ending
        if time.monotonic() > self._deadline:
            raise DeviceStalled
        return None

    def _read(self, output: IO[bytes]) -> None:
        try:
            self._receive(output)
        except Exception as error:  # noqa: BLE001
            self._ending = error
            with suppress(queue.Full):
                self._blocks.put_nowait(None)

    def _receive(self, output: IO[bytes]) -> None:
        header = json.loads(output.readline() or b"{}")
        if "rate" not in header:
            raise DeviceRefused(header.get("error", "Check that it is connected."))
        self._deadline = time.monotonic() + FIRST_BLOCK_SECONDS
        size = block_bytes(header["rate"], header["channels"])
        convert = converter(header["rate"], header["channels"])
        last = time.time()
        gathered = b""
        while len(data := output.read(size)) == size and self._ending is None:
            if time.time() - last > SLEEP_SECONDS + STALL_SECONDS:
                raise _Reopen
            last = time.time()
            self._deadline = time.monotonic() + STALL_SECONDS
            gathered += data
            count = len(gathered) // size
            if count >= BLOCKS_AT_REST or not (self.has_given_sound and self._is_at_rest()):
                is_from_target = self._is_from_target(time.monotonic() - (count - 1) * BLOCK_SECONDS)
                self._put(convert(gathered if is_from_target else bytes(len(gathered))))
                gathered = b""
        raise DeviceStalled

    def _put(self, block: Samples) -> None:
        try:
            self._blocks.put_nowait(block)
        except queue.Full:
            raise Overrun(now()) from None

    def _confirm_choice(self) -> SoundState:
        state = self._survey()
        if self._target.choose(state) != self._target.device:
            raise _Reopen
        return state

    def _is_from_target(self, first_read_at: float) -> bool:
        """Asked after blocks are read and before they are passed on, so that a moved stream gives nothing away."""
        routes = self._confirm_choice().routes
        if routes is None:
            return True
        route = routes.get(self._target.tag)
        if route is None or route.device != self._target.device:
            if self._changes is None:
                raise DeviceRefused("The sound server gave another device in its place. Check its routing rules.")
            raise _Reopen
        # It may have been moved away and back since the last block.
        if self._changes not in (None, route.changes):
            self._doubted_until = time.monotonic() + _DOUBT_SECONDS
        self._changes = route.changes
        return first_read_at >= self._doubted_until


def converter(rate: int, channels: int) -> Callable[[bytes], Samples]:
    """From a device's interleaved samples to 16 kHz mono."""

    def mix(data: bytes) -> Samples:
        frames = np.frombuffer(data, np.float32).reshape(-1, channels)
        if channels == 1:
            return frames[:, 0].copy()
        frames = np.nan_to_num(frames)
        # Unused inputs of an audio interface would drown the live one in a plain mean.
        power = np.square(frames).sum(axis=0)
        return np.asarray(frames[:, power >= power.max() / 100].mean(axis=1), np.float32)

    if rate == RATE:
        return mix

    import av

    resampler = av.AudioResampler("flt", "mono", RATE)

    def resample(data: bytes) -> Samples:
        frame = av.AudioFrame.from_ndarray(mix(data)[np.newaxis], "flt", "mono")
        frame.rate = rate
        return np.concatenate([np.asarray(part.to_ndarray()[0], np.float32) for part in resampler.resample(frame)])

    return resample

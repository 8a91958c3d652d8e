"""A recording, decoded as it is read so that its length costs no memory."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from autoclawd.app.domain import limits
from autoclawd.app.domain.errors import UserError
from autoclawd.app.providers.whisper import RATE, Audio

# A playlist or a script posing as a recording could otherwise make FFmpeg open other files or addresses.
_ONLY_THIS_FILE = {"protocol_whitelist": "none"}


class RecordingFile:
    """Opening checks that it has sound that can be decoded, and is within the limit."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.seconds: float | None = None
        if next(self.blocks(), None) is None:
            raise UserError(f"{path} holds no sound. Choose a recording that does.")

    def blocks(self) -> Iterator[Audio]:
        position = 0.0
        try:
            with (
                self.path.open("rb") as file,
                av.open(file, "r", options=_ONLY_THIS_FILE, metadata_errors="ignore") as container,
            ):
                self.seconds = container.duration / av.time_base if container.duration else None
                self._check_length(self.seconds or 0)
                frames = container.decode(audio=0) if container.streams.audio else iter(())
                for block in _resampled(frames):
                    self._check_length(position := position + len(block) / RATE)
                    yield block
        except av.FFmpegError:
            if position:
                raise UserError(
                    f"{self.path} is damaged after {position:.0f} s. What came before is stored; export it again."
                ) from None
            raise UserError(
                f"{self.path} is damaged, or not a recording. Give a sound or video file, or a .vtt, .srt or .txt."
            ) from None

    def _check_length(self, seconds: float) -> None:
        if seconds > limits.RECORDING_HOURS * 3600:
            raise UserError(f"{self.path} is over the limit of {limits.RECORDING_HOURS} hours. Split it up.")


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[Audio]:
    resampler, shape = None, None
    for frame in frames:
        # Joined recordings change their rate or channels part of the way through.
        if shape != (shape := (frame.format.name, frame.layout.name, frame.rate)):
            yield from _blocks(resampler, None)
            resampler = av.AudioResampler("flt", "mono", RATE, frame_size=RATE // 2)
        frame.pts = None
        yield from _blocks(resampler, frame)
    yield from _blocks(resampler, None)


def _blocks(resampler: av.AudioResampler | None, frame: av.AudioFrame | None) -> list[Audio]:
    """With no frame, what the resampler still holds."""
    return [np.asarray(block.to_ndarray()[0], np.float32) for block in resampler.resample(frame)] if resampler else []

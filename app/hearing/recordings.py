"""A recording, decoded as it is read so that its length costs no memory."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from autoclawd.app.domain import limits
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.imports import RECORDING_SUFFIXES, UnknownKindOfFile
from autoclawd.app.hearing.file_dates import StatedTime
from autoclawd.app.providers.whisper import RATE, Audio

# A playlist or a script posing as a recording could otherwise make FFmpeg open other files or addresses.
_ONLY_THIS_FILE = {"protocol_whitelist": "none"}
# Channels are in opposite phase if their difference has this many times the power of their sum.
_OPPOSED = 4


class RecordingFile:
    """Opening checks that it has sound that can be decoded, and is within the limit.

    `tracks` are the numbers of the sound tracks to hear, and `warnings` name those that are left out.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with self._opened() as container:
                self.seconds = container.duration / av.time_base if container.duration else None
                streams = container.streams.audio
                languages = [stream.language for stream in streams]
                self.stated = _stated([container.metadata, *(stream.metadata for stream in streams)])
        except av.FFmpegError:
            raise self._refusal("is damaged, or not a recording. Export it again.") from None
        self._check_length(self.seconds or 0)
        reasons = [self._reason_to_leave_out(track, languages) for track in range(len(languages))]
        self.tracks = [track for track, reason in enumerate(reasons) if reason is None]
        self.warnings = tuple(
            f"Sound track {track + 1} of {path.name} was left out, because {reason}."
            for track, reason in enumerate(reasons)
            if reason
        )
        if not self.tracks:
            fault = "is damaged, or not a recording" if languages else "holds no sound"
            raise self._refusal(f"{fault}. Choose a recording that can be played.")

    def blocks(self, track: int = 0) -> Iterator[Audio]:
        position = 0.0
        try:
            for block in self._decoded(track):
                position = position + len(block) / RATE
                self._check_length(position)
                yield block
        except av.FFmpegError:
            raise UserError(
                f"{self.path} is damaged after {position:.0f} s. What came before is stored; export it again."
            ) from None

    def _decoded(self, track: int) -> Iterator[Audio]:
        with self._opened() as container:
            stream = container.streams.audio[track]
            if stream.codec_context is None:
                return
            # One track may begin later than another.
            start = float((stream.start_time or 0) * (stream.time_base or 0))
            delay = start - (container.start_time or 0) / av.time_base
            self._check_length(delay)
            yield from (np.zeros(RATE // 2, np.float32) for _ in range(round(2 * delay)))
            yield from _resampled(container.decode(stream))

    @contextmanager
    def _opened(self) -> Iterator[InputContainer]:
        with (
            self.path.open("rb") as file,
            av.open(file, "r", options=_ONLY_THIS_FILE, metadata_errors="ignore") as container,
        ):
            yield container

    def _reason_to_leave_out(self, track: int, languages: Sequence[str | None]) -> str | None:
        if track >= limits.SOUND_TRACKS:
            return f"only the first {limits.SOUND_TRACKS} are heard"
        if len({languages[0], languages[track]} - {None, "und"}) > 1:
            return "it is marked as a version in another language"
        with suppress(av.FFmpegError):
            if next(self._decoded(track), None) is not None:
                return None
        return "it is empty or cannot be decoded"

    def _refusal(self, fault: str) -> UserError:
        is_named_as_one = self.path.suffix.lower() in RECORDING_SUFFIXES
        return UserError(f"{self.path} {fault}") if is_named_as_one else UnknownKindOfFile.at(self.path)

    def _check_length(self, seconds: float) -> None:
        if seconds > limits.RECORDING_HOURS * 3600:
            raise UserError(f"{self.path} is over the limit of {limits.RECORDING_HOURS} hours. Split it up.")


def _stated(tags: Sequence[Mapping[str, str]]) -> StatedTime:
    """Apple's own tag survives an export, which sets creation_time anew. Broadcast WAV has the day and time apart."""
    named = {name.lower(): value.strip() for each in reversed(tags) for name, value in each.items()}
    created = named.get("creation_time", "")
    day = named.get("date", "")
    for written in (named.get("com.apple.quicktime.creationdate", ""), created, f"{day} {created}", day):
        with suppress(ValueError, OverflowError):
            stated = StatedTime.of(datetime.fromisoformat(written))
            if stated.day:
                return stated if ":" in written else StatedTime(stated.day)
    return StatedTime()


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[Audio]:
    resampler = None
    shape = None
    for frame in frames:
        # Joined recordings change their rate or channels part of the way through.
        if shape != (shape := (frame.format.name, frame.layout.name, frame.rate)):
            yield from _blocks(resampler, None)
            layout = "mono" if frame.layout.nb_channels == 1 else "stereo"
            resampler = av.AudioResampler("fltp", layout, RATE, frame_size=RATE // 2)
        frame.pts = None
        yield from _blocks(resampler, frame)
    yield from _blocks(resampler, None)


def _blocks(resampler: av.AudioResampler | None, frame: av.AudioFrame | None) -> list[Audio]:
    """With no frame, what the resampler still holds."""
    blocks = resampler.resample(frame) if resampler else []
    return [_mono(np.asarray(block.to_ndarray(), np.float32)) for block in blocks]


def _mono(channels: Audio) -> Audio:
    """A microphone with a balanced plug in a stereo socket gives two channels whose sum is silence."""
    if len(channels) == 1:
        return channels.ravel()
    together = channels[0] + channels[1]
    apart = channels[0] - channels[1]
    mixed = apart if apart @ apart > _OPPOSED * (together @ together) else together
    return np.asarray(mixed * 0.5**0.5, np.float32)

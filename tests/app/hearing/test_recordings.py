import av
import numpy as np
import pytest

from autoclawd.app.domain import limits
from autoclawd.app.domain.errors import UserError
from autoclawd.app.hearing.recordings import RecordingFile


def tone(path, codec="pcm_s16le", rate=44_100, layout="stereo", seconds=2.2):
    wave = (8000 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)).astype(np.int16)
    samples = np.repeat(wave, 2 if layout == "stereo" else 1)[None]
    frame = av.AudioFrame.from_ndarray(samples, format="s16", layout=layout)
    frame.rate = rate
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate=rate, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def decoded(path):
    """Seconds and pitch."""
    audio = np.concatenate(list(RecordingFile(path).blocks()))
    return len(audio) / 16_000, np.abs(np.fft.rfft(audio)).argmax() * 16_000 / len(audio)


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [("a.wav", "pcm_s16le", 8000), ("a.flac", "flac", 44_100), ("a.m4a", "aac", 44_100), ("a.ogg", "libopus", 48_000)],
)
def test_any_format_becomes_the_same_sound(tmp_path, name, codec, rate):
    assert decoded(tone(tmp_path / name, codec, rate)) == pytest.approx((2.2, 440), rel=0.03)


def test_joined_recordings_lose_nothing_where_the_rate_changes(tmp_path):
    parts = tone(tmp_path / "a.mp2", "mp2", 48_000, seconds=1.4), tone(tmp_path / "b.mp2", "mp2", 32_000, "mono", 1)
    (tmp_path / "joined.mp2").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert decoded(tmp_path / "joined.mp2") == pytest.approx((2.4, 440), rel=0.05)


def test_a_recording_that_was_cut_off_gives_what_is_there(tmp_path):
    file = tone(tmp_path / "a.wav")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2 + 1])
    assert decoded(file) == pytest.approx((1.1, 440), rel=0.03)


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("a.wav", lambda whole: whole[:20]),
        ("a.m4a", lambda whole: whole[: len(whole) // 2]),
        ("a.wav", lambda whole: b"%PDF-1.7\n" * 99),
        ("a.wav", lambda whole: b"ffconcat version 1.0\nfile other.wav\n"),
    ],
)
def test_what_is_not_a_recording_is_refused_and_no_other_file_opened(tmp_path, name, spoil):
    tone(tmp_path / "other.wav")
    file = tone(tmp_path / name, "aac" if name.endswith("m4a") else "pcm_s16le")
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(UserError, match="damaged, or not a recording"):
        RecordingFile(file)


def test_a_recording_over_the_limit_is_refused_on_opening(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RECORDING_HOURS", 2 / 3600)
    with pytest.raises(UserError, match="over the limit"):
        RecordingFile(tone(tmp_path / "a.wav"))

from datetime import UTC, datetime

import av
import numpy as np
import pytest

from autoclawd.app.domain import limits
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.importer import FileImporter
from autoclawd.app.hearing.recordings import RecordingFile
from autoclawd.app.hearing.sound_tracks import merged


def tone(path, codec="pcm_s16le", rate=44_100, layout="stereo", seconds=2.2, right=1, **tags):
    wave = (8000 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)).astype(np.int16)
    samples = (np.stack([wave, right * wave], axis=1).ravel() if layout == "stereo" else wave)[None]
    frame = av.AudioFrame.from_ndarray(samples, format="s16", layout=layout)
    frame.rate = rate
    with av.open(path, "w") as container:
        container.metadata.update(tags)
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


def test_a_file_that_is_not_named_as_a_recording_and_is_none_is_told_the_known_kinds(tmp_path):
    (file := tmp_path / "minutes.pdf").write_bytes(b"%PDF-1.7\n" * 99)
    with pytest.raises(UserError, match=r"not a kind of file .* It reads sound and video files, subtitles"):
        RecordingFile(file)


def test_channels_in_opposite_phase_are_as_loud_as_any(tmp_path):
    usual, opposed = (next(RecordingFile(tone(tmp_path / "a.wav", right=sign)).blocks()) for sign in (1, -1))
    assert (usual.max() > 0.2, opposed == pytest.approx(usual, abs=1e-4)) == (True, True)


def test_a_memo_is_dated_by_its_own_tag_and_otherwise_ends_when_it_was_saved(core, tmp_path):
    tagged = tone(tmp_path / "New Recording 4.m4a", "aac", creation_time="2024-02-03T15:00:00Z")
    unset = tone(tmp_path / "Roof.m4a", "aac", creation_time="1970-01-01T00:00:01Z")
    first, second = map(core.get(FileImporter).open, (tagged, unset))
    assert (first.title, first.began) == ("", datetime(2024, 2, 3, 15, tzinfo=UTC))
    assert (second.title, unset.stat().st_mtime - second.began.timestamp()) == ("Roof", pytest.approx(2.2, abs=0.1))


def test_every_sound_track_is_heard_but_a_dubbed_one_which_is_named(tmp_path):
    with av.open(tone(tmp_path / "a.wav")) as source, av.open(file := tmp_path / "a.mkv", "w") as container:
        streams = [container.add_stream("flac", rate=44_100) for _ in range(3)]
        streams[0].metadata["language"], streams[2].metadata["language"] = "eng", "ger"
        for frame in (*source.decode(audio=0), None):
            container.mux([packet for stream in streams for packet in stream.encode(frame)])
    recording = RecordingFile(file)
    assert (recording.tracks, sum(map(len, recording.blocks(1)))) == ([0, 1], pytest.approx(35_200, rel=0.01))
    assert recording.warnings == (
        "Sound track 3 of a.mkv was left out, because it is marked as a version in another language.",
    )


def test_tracks_are_merged_in_order_and_what_a_mix_repeats_is_kept_once():
    def track(*said):
        return [[Words(raw=raw, start=start, end=start + 2)] for start, raw in said]

    mix = track((0, "Can you hear me now?"), (9, "Yes."))
    microphone = track((0.1, "Can you hear me, now"), (4, "Is anybody there?"), (20, "Yes."))
    assert [words.raw for [words] in merged([mix, microphone])] == [
        "Can you hear me now?",
        "Is anybody there?",
        "Yes.",
        "Yes.",
    ]

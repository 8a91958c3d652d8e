"""The sound layer against a real PulseAudio."""

import threading
import time
import wave
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from autoclawd.app.domain.sound import InputDevice, SoundFault
from autoclawd.app.hearing import capture
from autoclawd.app.hearing import sound as sound_module
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.system.linux.platform import Linux
from autoclawd.app.system.sound import PORTAUDIO
from tests.fixtures.environment import eventually

PITCH = 440
TONE = (0.5 * np.sin(2 * np.pi * PITCH * np.arange(16000) / 16000)).astype(np.float32)


@pytest.fixture
def devices(sound, monkeypatch):
    for name, value in sound.environment.items():
        monkeypatch.setenv(name, value)
    with closing(SoundDevices(Linux())) as devices:
        yield devices


@pytest.fixture
def listen(devices):
    """Opens the microphone, or system audio, and waits for its first block."""
    with ExitStack() as stack:

        def listen(wanted="", *, system=False, at_rest=False):
            stop = threading.Event()
            blocks = stack.enter_context(
                closing(devices.system_audio(stop) if system else devices.microphone(wanted, stop, lambda: at_rest))
            )
            next(blocks)
            return blocks

        yield listen


@pytest.fixture
def hum(sound, tmp_path):
    """Another app plays a tone into a sink until the test ends."""
    with wave.open(str(tmp_path / "tone.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes((TONE * 32767).astype(np.int16).tobytes() * 120)
    with ExitStack() as stack:

        def hum(sink):
            before = sound.streams("sink-inputs")
            player = stack.enter_context(sound.play(tmp_path / "tone.wav", sink))
            stack.callback(player.kill)
            eventually(lambda: sound.streams("sink-inputs") != before)
            return player

        yield hum


@contextmanager
def fault(summary, match=None):
    with pytest.raises(SoundFault, match=match) as raised:
        yield
    assert raised.value.summary == summary


def pitch(blocks):
    """Of the first sound that comes."""
    assert any(block.max() > 0.01 for block in islice(blocks, 300))
    return np.abs(np.fft.rfft(np.concatenate(list(islice(blocks, 3))), 16000)).argmax()


def drain(blocks):
    """Read to the stream's end, which must come with nothing heard."""
    for count, block in enumerate(blocks):
        assert not block.any()
        assert count < 300


def again(listen):
    def attempt():
        with suppress(SoundFault):
            return listen()

    return eventually(attempt)


def recorders():
    found = []
    for process in psutil.Process().children():
        with suppress(psutil.Error):
            found += [process] if PORTAUDIO in process.cmdline() else []
    return found


def is_playing_now(devices):
    devices.microphones()
    return devices.is_playing()


def test_microphones_are_listed_without_monitors(sound, devices):
    sound.plug_in("laptop", properties="device.form_factor=internal")
    sound.plug_in("headset", properties="device.bus=bluetooth")
    assert devices.microphones() == [
        InputDevice("microphone", "Microphone", is_default=True),
        InputDevice("laptop", "Laptop", is_built_in=True),
        InputDevice("headset", "Headset", is_bluetooth=True),
    ]


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (44100, 2), (96000, 6)])
def test_any_device_gives_short_blocks_of_16_khz_mono(sound, listen, hum, rate, channels):
    sound.plug_in("other", rate, channels)
    hum("other_feed")
    blocks = listen("Other")
    assert pitch(blocks) == pytest.approx(PITCH, abs=2)
    block = next(blocks)
    assert (block.dtype, block.shape) == (np.float32, (1536,))


def test_a_quiet_room_gives_zeros_and_no_fault(listen):
    assert [block.any() for block in islice(listen(), 25)] == [False] * 25


def test_stopping_releases_the_device(sound, devices):
    stop = threading.Event()
    blocks = devices.microphone("", stop)
    next(blocks)
    assert sound.recorded_sources() == {"microphone"}
    stop.set()
    assert list(blocks) == []
    eventually(lambda: not sound.recorded_sources())


def test_a_frozen_server_does_not_hold_up_closing(sound, listen):
    blocks = listen()
    with sound.frozen():
        blocks.close()
        assert recorders() == []


def test_a_bluetooth_default_is_left_alone(sound, listen):
    sound.plug_in("laptop", properties="device.form_factor=internal")
    sound.plug_in("headset", properties="device.bus=bluetooth")
    sound.pactl("set-default-source", "headset")
    listen()
    assert sound.recorded_sources() == {"laptop"}


def test_a_new_default_ends_the_stream_and_is_opened_next(sound, listen):
    blocks = listen()
    sound.plug_in("other")
    sound.pactl("set-default-source", "other")
    drain(blocks)
    listen()
    eventually(lambda: sound.recorded_sources() == {"other"})


def test_unplugging_is_a_fault_with_no_system_audio_heard_until_the_microphone_is_back(sound, listen, hum):
    hum("speakers")
    sound.pactl("set-default-source", "speakers.monitor")
    blocks = listen()
    sound.unplug("microphone")
    with fault("No microphone"):
        drain(blocks)
    with fault("No microphone"):
        listen()
    sound.plug_in("microphone")
    assert not next(listen()).any()


def test_a_chosen_microphone_is_not_replaced_when_it_is_unplugged(sound, listen):
    sound.plug_in("other")
    blocks = listen("other")
    sound.unplug("other")
    with fault("No microphone", "other is not connected"):
        drain(blocks)


def test_a_stream_moved_to_a_monitor_gives_none_of_it(sound, listen, hum):
    hum("speakers")
    blocks = listen()
    sound.pactl("move-source-output", *sound.streams("source-outputs"), "speakers.monitor")
    drain(blocks)
    assert not next(listen()).any()


@pytest.mark.parametrize("at_rest", [False, True])
def test_a_stream_moved_to_a_monitor_and_straight_back_gives_none_of_it(sound, listen, hum, at_rest):
    import pulsectl

    hum("speakers")
    blocks = listen(at_rest=at_rest)
    (stream,) = sound.streams("source-outputs")
    with pulsectl.Pulse() as pulse, suppress(pulsectl.PulseError):
        for source in ["speakers.monitor", "microphone"] * 3:
            pulse.source_output_move(int(stream), pulse.get_source_by_name(source).index)
            time.sleep(0.01)
    drain(islice(blocks, 15))


def test_a_filter_that_falls_back_to_the_speakers_is_no_longer_a_microphone(sound, listen, hum):
    hum("speakers")
    (filter_stream,) = (line.split()[0] for line in sound.pactl("list", "short", "source-outputs").splitlines())
    blocks = listen()
    sound.pactl("move-source-output", filter_stream, "speakers.monitor")
    with fault("No microphone"):
        drain(blocks)


@pytest.mark.parametrize(("command", "off", "on"), [("mute", "1", "0"), ("volume", "0%", "100%")])
def test_muting_is_a_fault_that_starts_no_child_until_it_ends(sound, listen, monkeypatch, command, off, on):
    blocks = listen()
    sound.pactl(f"set-source-{command}", "microphone", off)
    with fault("Microphone muted"):
        drain(blocks)
    with monkeypatch.context() as patch, fault("Microphone muted"):
        patch.delattr(capture, "child")
        listen()
    sound.pactl(f"set-source-{command}", "microphone", on)
    listen()


def test_a_killed_server_is_a_fault_until_it_is_back(sound, listen):
    blocks = listen()
    sound.kill()
    with fault("No sound server", "cannot be reached"):
        drain(blocks)
    with fault("No sound server"):
        listen()
    sound.start()
    listen()


def test_a_frozen_server_is_a_fault_until_it_thaws(sound, listen):
    blocks = listen()
    with sound.frozen():
        with fault("No sound server", "does not answer"):
            drain(blocks)
        with fault("No sound server"):
            listen()
    again(listen)


def test_a_device_that_stalls_is_a_fault_until_it_runs_again(sound, listen):
    blocks = listen()
    sound.pactl("suspend-sink", "microphone_feed", "1")
    with fault("Microphone silent"):
        drain(blocks)
    sound.pactl("suspend-sink", "microphone_feed", "0")
    again(listen)


def test_a_recorder_that_dies_is_a_fault_and_the_next_one_works(listen):
    blocks = listen()
    recorders()[0].kill()
    with fault("Microphone silent"):
        drain(blocks)
    listen()


def test_a_device_that_will_not_open_is_left_to_rest_until_the_devices_change(sound, listen, monkeypatch, tmp_path):
    monkeypatch.setattr(sound_module, "REST_SECONDS", 600)
    (tmp_path / ".asoundrc").write_text("pcm.!pulse { type hw card absent }")
    with monkeypatch.context() as patch, fault("No microphone", "libasound2-plugins"):
        patch.setenv("HOME", str(tmp_path))
        listen()
    with fault("No microphone", "libasound2-plugins"):
        listen()
    sound.plug_in("other")
    listen()


def test_waking_from_sleep_ends_the_stream_without_a_fault(listen, monkeypatch):
    blocks = listen()
    monkeypatch.setattr(capture, "time", SimpleNamespace(time=lambda: time.time() + 3600, monotonic=time.monotonic))
    drain(blocks)
    listen()


def test_system_audio_gives_zeros_and_then_what_the_speakers_play(listen, hum):
    hum("microphone_feed")
    blocks = listen(system=True)
    assert [block.any() for block in islice(blocks, 5)] == [False] * 5
    hum("speakers")
    assert pitch(blocks) == pytest.approx(PITCH, abs=2)


def test_system_audio_follows_a_change_of_output(sound, listen, hum):
    blocks = listen(system=True)
    sound.add_output("television")
    sound.pactl("set-default-sink", "television")
    drain(blocks)
    hum("television")
    assert pitch(listen(system=True)) == pytest.approx(PITCH, abs=2)


def test_system_audio_needs_an_output(sound, listen):
    sound.unplug("microphone")
    sound.pactl("unload-module", "module-null-sink")
    with fault("No system audio"):
        listen(system=True)


def test_another_app_on_the_speakers_is_noticed_with_no_stream_open(devices, hum):
    assert not devices.is_playing()
    player = hum("speakers")
    eventually(devices.is_playing)
    player.kill()
    eventually(lambda: not devices.is_playing())


def test_muted_streams_and_muted_speakers_are_not_playing(sound, devices, hum):
    hum("speakers")
    for kind, name in [("sink-input", *sound.streams("sink-inputs")), ("sink", "speakers")]:
        assert is_playing_now(devices)
        sound.pactl(f"set-{kind}-mute", name, "1")
        assert not is_playing_now(devices)
        sound.pactl(f"set-{kind}-mute", name, "0")


def test_a_virtual_sink_that_is_not_the_output_is_not_playing(devices, hum):
    hum("microphone_feed")
    assert not is_playing_now(devices)


def test_headphones_are_not_playing(sound, devices, hum):
    sound.add_output("cans", "device.form_factor=headphone")
    sound.pactl("set-default-sink", "cans")
    hum("cans")
    assert not is_playing_now(devices)


def test_a_filter_before_the_speakers_plays_only_when_an_app_does(sound, devices, hum):
    sound.pactl("load-module", "module-remap-sink", "sink_name=equalizer master=speakers")
    assert not is_playing_now(devices)
    hum("equalizer")
    eventually(devices.is_playing)


def test_our_own_playback_reaches_the_speakers_and_is_not_another_app(devices, listen):
    blocks = listen(system=True)
    with ThreadPoolExecutor() as pool:
        played = pool.submit(devices.play, np.tile(TONE, 2))
        assert pitch(blocks) == pytest.approx(PITCH, abs=2)
        assert not is_playing_now(devices)
        played.result()


def test_playing_without_a_server_is_a_fault(sound, devices):
    sound.kill()
    with fault("No sound server"):
        devices.play(TONE)


def test_closing_ends_playback(sound, devices):
    with ThreadPoolExecutor() as pool:
        played = pool.submit(devices.play, np.tile(TONE, 600))
        eventually(lambda: sound.streams("sink-inputs"))
        devices.close()
        played.result()


def test_plain_alsa_gives_a_microphone_and_no_system_audio(sound, monkeypatch, tmp_path, hum):
    # The only sound card here is the private server, reached by ALSA alone.
    server = sound.environment["PULSE_SERVER"]
    (tmp_path / ".asoundrc").write_text(f'pcm.!default {{ type pulse server "{server}" }}')
    (tmp_path / "client.conf").write_text("default-server = unix:/nonexistent")
    monkeypatch.delenv("PULSE_SERVER")
    monkeypatch.setenv("PULSE_CLIENTCONFIG", str(tmp_path / "client.conf"))
    monkeypatch.setenv("PULSE_COOKIE", sound.environment["PULSE_COOKIE"])
    monkeypatch.setenv("HOME", str(tmp_path))
    hum("microphone_feed")
    with closing(SoundDevices(Linux())) as devices, closing(devices.microphone("", threading.Event())) as blocks:
        assert devices.microphones()[0].name == "ALSA default"
        assert pitch(blocks) == pytest.approx(PITCH, abs=2)
        with fault("No system audio"):
            next(devices.system_audio(threading.Event()))

import numpy as np
import pytest

from autoclawd.app.domain.sound import InputDevice, SoundFault, choose_microphone
from autoclawd.app.hearing.capture import converter
from autoclawd.app.system.sound_pipe import BLOCK_SECONDS

BUILT_IN = InputDevice("pci", "Built-in", is_built_in=True)
USB = InputDevice("usb", "Desk microphone")
DEFAULT_USB = InputDevice("usb", "Desk microphone", is_default=True)
DEFAULT_HEADSET = InputDevice("bluez", "Headset", is_default=True, is_bluetooth=True)
DEFAULT_MONITOR = InputDevice("speakers.monitor", "Monitor of Speakers", is_default=True)


def test_the_default_is_followed():
    assert choose_microphone([BUILT_IN, DEFAULT_USB], "") == DEFAULT_USB


def test_a_built_in_microphone_is_preferred_to_a_bluetooth_default():
    assert choose_microphone([DEFAULT_HEADSET, USB, BUILT_IN], "") == BUILT_IN


def test_the_microphone_under_a_closed_lid_is_the_last_choice():
    closed = InputDevice("mac", "MacBook", is_default=True, is_built_in=True, is_under_closed_lid=True)
    headset = InputDevice("bluez", "Headset", is_bluetooth=True)
    assert choose_microphone([closed, headset, USB], "") == USB
    assert choose_microphone([closed, headset], "") == headset
    assert choose_microphone([closed], "") == choose_microphone([closed, USB], "MacBook") == closed


def test_a_bluetooth_default_is_used_when_nothing_is_built_in():
    assert choose_microphone([USB, DEFAULT_HEADSET], "") == DEFAULT_HEADSET


@pytest.mark.parametrize("wanted", ["bluez", "Headset", "headset"])
def test_a_microphone_is_chosen_by_id_or_name(wanted):
    assert choose_microphone([BUILT_IN, DEFAULT_HEADSET], wanted) == DEFAULT_HEADSET


def test_a_chosen_microphone_that_is_absent_is_not_replaced():
    with pytest.raises(SoundFault, match="Headset is not connected") as fault:
        choose_microphone([BUILT_IN], "Headset")
    assert fault.value.summary == "No microphone"


@pytest.mark.parametrize("wanted", ["", "speakers.monitor"])
def test_a_monitor_is_never_a_microphone(wanted):
    with pytest.raises(SoundFault):
        choose_microphone([DEFAULT_MONITOR], wanted)


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (11025, 2), (16000, 2), (44100, 2), (96000, 18)])
def test_one_live_input_of_any_device_keeps_its_pitch_length_and_loudness(rate, channels):
    size = round(rate * BLOCK_SECONDS)
    frames = np.zeros((20 * size, channels), np.float32)
    frames[:, -1] = 0.5 * np.sin(2 * np.pi * 440 * np.arange(len(frames)) / rate)
    convert = converter(rate, channels)
    audio = np.concatenate([convert(block.tobytes()) for block in np.split(frames, 20)])
    assert audio.dtype == np.float32
    assert len(audio) == pytest.approx(len(frames) / rate * 16000, rel=0.01)
    assert np.abs(np.fft.rfft(audio, 16000)).argmax() == 440
    assert audio.max() == pytest.approx(0.5, abs=0.02)

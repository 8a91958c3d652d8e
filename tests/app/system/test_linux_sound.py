"""What a machine with no sound card cannot show for real: cards, jacks and hardware outputs."""

from types import SimpleNamespace

from autoclawd.app.domain.sound import InputDevice
from autoclawd.app.system.linux import alsa
from autoclawd.app.system.linux.pulse_graph import PulseGraph

NONE = 0xFFFFFFFF


def item(**fields):
    usual = {"mute": 0, "volume": SimpleNamespace(values=[1.0]), "proplist": {}, "owner_module": NONE}
    return SimpleNamespace(**usual | fields)


def is_playing(port="analog-output-speaker", corked=False):
    card = item(name="card", flags=0x4, port_active=SimpleNamespace(name=port))
    return PulseGraph(None, "other", {}, {0: card}, [], [item(sink=0, corked=corked)]).describe({}).is_playing


def test_hardware_speakers_count_even_when_they_are_not_the_default():
    assert is_playing()


def test_a_paused_stream_is_not_playing():
    assert not is_playing(corked=True)


def test_the_headphone_jack_is_not_playing():
    assert not is_playing(port="analog-output-headphones")


def test_an_empty_microphone_jack_is_not_a_microphone():
    jack = item(name="jack", monitor_of_sink=NONE, port_active=SimpleNamespace(available="no"))
    assert PulseGraph("jack", None, {0: jack}, {}, [], []).describe({}).microphones == ()


def test_alsa_lists_the_cards_that_capture_except_loopback(tmp_path):
    (tmp_path / "pcm").write_text(
        "00-00: ALC257 Analog : ALC257 Analog : playback 1 : capture 1\n"
        "00-03: HDMI 0 : HDMI 0 : playback 1\n"
        "01-00: Loopback PCM : Loopback PCM : playback 8 : capture 8\n"
        "02-00: USB Audio : USB Audio : capture 1\n"
    )
    for number, label in enumerate(["PCH", "Loopback", "Yeti"]):
        (tmp_path / f"card{number}").mkdir()
        (tmp_path / f"card{number}" / "id").write_text(f"{label}\n")
        (tmp_path / label).symlink_to(f"card{number}")
    (tmp_path / "card2" / "usbid").touch()
    assert alsa.microphones(tmp_path) == (
        InputDevice("default", "ALSA default", is_default=True),
        InputDevice("hw:PCH,0", "PCH: ALC257 Analog", is_built_in=True),
        InputDevice("hw:Yeti,0", "Yeti: USB Audio"),
    )
    assert alsa.portaudio_name("hw:Yeti,0", tmp_path) == "*(hw:2,0)"


def test_alsa_counts_a_running_playback_but_not_a_paused_one_a_recording_or_loopback(tmp_path):
    def stream(card, label, pcm, state):
        (folder := tmp_path / card / pcm / "sub0").mkdir(parents=True)
        (folder / "status").write_text(f"state: {state}\nowner_pid   : 7\n")
        (tmp_path / card / "id").write_text(f"{label}\n")

    stream("card0", "PCH", "pcm0c", "RUNNING")
    stream("card0", "PCH", "pcm0p", "PAUSED")
    stream("card1", "Loopback", "pcm0p", "RUNNING")
    assert not alsa.is_playing(tmp_path)
    stream("card0", "PCH", "pcm3p", "RUNNING")
    assert alsa.is_playing(tmp_path)

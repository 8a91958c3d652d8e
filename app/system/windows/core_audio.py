"""Windows' audio endpoints and sessions, through pycaw. COM wants it imported and used on one thread."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import comtypes
from pycaw.api.audioclient import ISimpleAudioVolume
from pycaw.api.audiopolicy import IAudioSessionControl2, IAudioSessionManager2
from pycaw.api.endpointvolume import IAudioEndpointVolume
from pycaw.api.mmdeviceapi.depend.structures import PROPERTYKEY
from pycaw.constants import DEVICE_STATE, STGM, AudioSessionState, EDataFlow, ERole
from pycaw.utils import AudioUtilities

from autoclawd.app.domain.sound import InputDevice
from autoclawd.app.system.sound import SoundState
from autoclawd.app.system.sound_poll import is_own_sound, other_apps

_FRIENDLY_NAME = "{a45c254e-df1c-4efd-8020-67d146a850e0}", 14
_BUS = "{a45c254e-df1c-4efd-8020-67d146a850e0}", 24
_FORM_FACTOR = "{1da5d803-d492-4edd-8c23-e0c0ffee7f0e}", 0
_HEADPHONES = 3
_HEADSET = 5
_BUILT_IN_BUSES = ("HDAUDIO", "INTELAUDIO", "ACP", "ACPI", "PCI", "SOUNDWIRE")
# Windows lists these recordings of the output among the microphones, and marks them in no way.
_LOOPBACK = re.compile(r"stereo ?mix|what u hear|wave out mix|loopback", re.IGNORECASE)


class WindowsCoreAudio:
    """Asks Windows for the state of its sound devices."""

    def __init__(self) -> None:
        comtypes.CoInitializeEx()

    def read(self) -> SoundState:
        try:
            return _read(AudioUtilities.GetDeviceEnumerator())
        except comtypes.COMError as error:
            raise OSError("Windows Audio gave no list of devices") from error


def _read(devices: Any) -> SoundState:
    default = _default(devices, EDataFlow.eCapture)
    output = _default(devices, EDataFlow.eRender)
    inputs = devices.EnumAudioEndpoints(EDataFlow.eCapture.value, DEVICE_STATE.ACTIVE.value)
    microphones = []
    muted = set()
    is_playing = False
    recording = []
    for index in range(inputs.GetCount()):
        # A device may go between being listed and being asked.
        with suppress(comtypes.COMError):
            device = inputs.Item(index)
            id = device.GetId()
            name = _property(device, _FRIENDLY_NAME)
            bus = str(_property(device, _BUS)).upper()
            if name and not _LOOPBACK.search(name):
                is_default = bool(default) and id == default.GetId()
                microphones.append(InputDevice(id, name, is_default, bus in _BUILT_IN_BUSES, bus.startswith("BTH")))
                if _is_muted(device):
                    muted.add(id)
                recording += [session.GetProcessId() for session in _other_apps_sessions(device)]
    with suppress(comtypes.COMError):
        is_playing = bool(output) and _is_playing(output)
    output_id = output.GetId() if output else None
    return SoundState(tuple(microphones), frozenset(muted), output_id, is_playing, recording_apps=other_apps(recording))


def _default(devices: Any, flow: Any) -> Any:
    try:
        return devices.GetDefaultAudioEndpoint(flow.value, ERole.eMultimedia.value)
    except comtypes.COMError:
        return None


def _is_playing(output: Any) -> bool:
    if _is_muted(output) or _property(output, _FORM_FACTOR) in (_HEADPHONES, _HEADSET):
        return False
    volumes = (session.QueryInterface(ISimpleAudioVolume) for session in _other_apps_sessions(output))
    return any(not volume.GetMute() and volume.GetMasterVolume() > 0 for volume in volumes)


def _other_apps_sessions(device: Any) -> Iterator[Any]:
    """Those that are active."""
    sessions = _activate(device, IAudioSessionManager2).GetSessionEnumerator()
    for index in range(sessions.GetCount()):
        session = sessions.GetSession(index).QueryInterface(IAudioSessionControl2)
        if session.GetState() == AudioSessionState.Active and not is_own_sound(session.GetProcessId()):
            yield session


def _is_muted(device: Any) -> bool:
    volume = _activate(device, IAudioEndpointVolume)
    return bool(volume.GetMute()) or volume.GetMasterVolumeLevelScalar() == 0


def _activate(device: Any, interface: Any) -> Any:
    return device.Activate(interface._iid_, comtypes.CLSCTX_ALL, None).QueryInterface(interface)


def _property(device: Any, key: tuple[str, int]) -> Any:
    value = device.OpenPropertyStore(STGM.STGM_READ.value).GetValue(PROPERTYKEY(comtypes.GUID(key[0]), key[1]))
    try:
        return value.GetValue() if value.vt else None
    finally:
        value.clear()

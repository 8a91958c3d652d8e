"""Core Audio's devices and clients. The four-letter codes are those of AudioHardware.h."""

import ctypes
import re
import struct
from ctypes import byref, c_uint32, c_void_p

from autoclawd.app.domain.sound import InputDevice
from autoclawd.app.system.macos.lid import Lid
from autoclawd.app.system.sound import SoundState
from autoclawd.app.system.sound_poll import is_own_sound, other_apps

OUTPUT = "system"

_SYSTEM = 1
_GLOBAL = b"glob"
_INPUT = b"inpt"
_OUTPUT = b"outp"
_DEVICES = b"dev#"
_DEFAULT_INPUT = b"dIn "
_DEFAULT_OUTPUT = b"dOut"
_PROCESSES = b"prs#"
_RUN_LOOP = b"rnlp"
_UID = b"uid "
_NAME = b"lnam"
_STREAMS = b"stm#"
_TRANSPORT = b"tran"
_DATA_SOURCE = b"ssrc"
_MUTE = b"mute"
_VOLUME = b"volm"
_IS_RUNNING_SOMEWHERE = b"gone"
_TERMINAL = b"term"
_PID = b"ppid"
_IS_RUNNING_OUTPUT = b"piro"
_IS_RUNNING_INPUT = b"piri"
_BUNDLE = b"pbid"
# It listens for "Hey Siri" all day.
_SIRI = "com.apple.CoreSpeech"
_BUILT_IN, _BLUETOOTH, _BLUETOOTH_LE, _VIRTUAL = (int.from_bytes(it) for it in (b"bltn", b"blue", b"blea", b"virt"))
# A headset in the jack is built in as well. An Intel Mac has one device for both, and tells them by its source.
_INNER_MICROPHONE = "BuiltInMicrophoneDevice"
_INNER_SOURCE = int.from_bytes(b"imic")
_HEADPHONE_JACK = int.from_bytes(b"hdpn")
# Core Audio's own code for headphones, and USB Audio's for headphones and for a headset.
_HEADPHONE_TERMINALS = {int.from_bytes(b"hdph"), 0x302, 0x402}
_LOOPBACK = re.compile("blackhole|soundflower|loopback", re.IGNORECASE)
_UTF8 = 0x08000100


class MacCoreAudio:
    """Asks Core Audio for the state of its devices."""

    def __init__(self) -> None:
        self._audio = ctypes.CDLL("/System/Library/Frameworks/CoreAudio.framework/CoreAudio")
        self._foundation = ctypes.CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation")
        self._lid = Lid()
        # With no run loop named, Core Audio keeps its device list current on a thread of its own.
        none = c_void_p()
        self._audio.AudioObjectSetPropertyData(_SYSTEM, _address(_RUN_LOOP), 0, None, ctypes.sizeof(none), byref(none))

    def read(self) -> SoundState:
        if self._get(_SYSTEM, _DEVICES) is None:
            raise OSError("Core Audio gave no list of devices")
        default = self._number(_SYSTEM, _DEFAULT_INPUT)
        output = self._number(_SYSTEM, _DEFAULT_OUTPUT)
        microphones = []
        muted = set()
        is_closed = self._lid.is_closed()
        # Among equals the first is chosen, and the devices that call apps install hear nothing.
        devices = sorted(self._numbers(_SYSTEM, _DEVICES), key=lambda it: self._number(it, _TRANSPORT) == _VIRTUAL)
        for device in devices:
            if not self._numbers(device, _STREAMS, _INPUT):
                continue
            id = self._text(device, _UID)
            name = self._text(device, _NAME)
            transport = self._number(device, _TRANSPORT)
            if transport == _VIRTUAL and (device == output or _LOOPBACK.search(name)):
                continue
            is_bluetooth = transport in (_BLUETOOTH, _BLUETOOTH_LE)
            is_built_in = transport == _BUILT_IN
            is_inner = id == _INNER_MICROPHONE or self._number(device, _DATA_SOURCE, _INPUT) == _INNER_SOURCE
            is_under_lid = is_closed and is_built_in and is_inner
            microphones.append(InputDevice(id, name, device == default, is_built_in, is_bluetooth, is_under_lid))
            if self._is_muted(device, _INPUT):
                muted.add(id)
        # ScreenCaptureKit takes sound from the apps, whichever device they play to.
        is_playing = bool(output) and self._is_playing(output)
        apps = self._recording_apps(default)
        return SoundState(tuple(microphones), frozenset(muted), OUTPUT, is_playing, recording_apps=apps)

    def _recording_apps(self, microphone: int) -> tuple[str, ...]:
        # Before macOS 14.2 there is no list of clients, and our own use cannot be told from another app's.
        if not (processes := self._numbers(_SYSTEM, _PROCESSES)):
            return ("",) if self._number(microphone, _IS_RUNNING_SOMEWHERE) else ()
        return other_apps(
            self._number(process, _PID)
            for process in processes
            if self._number(process, _IS_RUNNING_INPUT) and self._text(process, _BUNDLE) != _SIRI
        )

    def _is_playing(self, output: int) -> bool:
        if not self._number(output, _IS_RUNNING_SOMEWHERE) or self._is_muted(output, _OUTPUT):
            return False
        terminals = {self._number(stream, _TERMINAL) for stream in self._numbers(output, _STREAMS, _OUTPUT)}
        if terminals & _HEADPHONE_TERMINALS or self._number(output, _DATA_SOURCE, _OUTPUT) == _HEADPHONE_JACK:
            return False
        # Before macOS 14.2 there is no list of clients, and a running output has to be taken as playing.
        processes = self._numbers(_SYSTEM, _PROCESSES)
        return not processes or any(
            self._number(process, _IS_RUNNING_OUTPUT) and not is_own_sound(self._number(process, _PID))
            for process in processes
        )

    def _is_muted(self, device: int, scope: bytes) -> bool:
        return bool(self._number(device, _MUTE, scope)) or self._get(device, _VOLUME, scope) == struct.pack("f", 0)

    def _number(self, item: int, selector: bytes, scope: bytes = _GLOBAL) -> int:
        return next(iter(self._numbers(item, selector, scope)), 0)

    def _numbers(self, item: int, selector: bytes, scope: bytes = _GLOBAL) -> list[int]:
        return [number for (number,) in struct.iter_unpack("I", self._get(item, selector, scope) or b"")]

    def _text(self, item: int, selector: bytes) -> str:
        data = self._get(item, selector)
        if not data or not (string := c_void_p.from_buffer_copy(data)):
            return ""
        text = ctypes.create_string_buffer(1024)
        self._foundation.CFStringGetCString(string, text, ctypes.c_long(len(text)), _UTF8)
        self._foundation.CFRelease(string)
        return text.value.decode(errors="replace")

    def _get(self, item: int, selector: bytes, scope: bytes = _GLOBAL) -> bytes | None:
        """None when the object has no such property, or has just gone."""
        address = _address(selector, scope)
        size = c_uint32()
        if self._audio.AudioObjectGetPropertyDataSize(item, address, 0, None, byref(size)):
            return None
        data = ctypes.create_string_buffer(size.value)
        if size.value and self._audio.AudioObjectGetPropertyData(item, address, 0, None, byref(size), data):
            return None
        return data.raw[: size.value]


def _address(selector: bytes, scope: bytes = _GLOBAL) -> "ctypes.Array[c_uint32]":
    return (c_uint32 * 3)(int.from_bytes(selector), int.from_bytes(scope), 0)

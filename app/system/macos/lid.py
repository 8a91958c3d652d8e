"""Whether a MacBook's lid is closed, from the power manager's entry in the I/O Registry."""

import ctypes
from ctypes import c_uint32, c_void_p

_DEFAULT_PORT = 0
_UTF8 = 0x08000100


class Lid:
    """A Mac with no lid has no such property, and counts as open."""

    def __init__(self) -> None:
        self._io = ctypes.CDLL("/System/Library/Frameworks/IOKit.framework/IOKit")
        self._foundation = ctypes.CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation")
        self._io.IOServiceMatching.restype = c_void_p
        self._io.IOServiceGetMatchingService.restype = c_uint32
        self._io.IORegistryEntryCreateCFProperty.restype = c_void_p
        self._foundation.CFStringCreateWithCString.restype = c_void_p
        self._true = c_void_p.in_dll(self._foundation, "kCFBooleanTrue").value
        self._key = c_void_p(self._foundation.CFStringCreateWithCString(None, b"AppleClamshellState", _UTF8))
        matching = c_void_p(self._io.IOServiceMatching(b"IOPMrootDomain"))
        self._power = c_uint32(self._io.IOServiceGetMatchingService(_DEFAULT_PORT, matching))

    def is_closed(self) -> bool:
        state = self._io.IORegistryEntryCreateCFProperty(self._power, self._key, None, 0)
        if state is None:
            return False
        self._foundation.CFRelease(c_void_p(state))
        return bool(state == self._true)

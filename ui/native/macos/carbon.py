"""The declarations from Carbon's headers that hotkeys need. PyObjC does not wrap them."""

from ctypes import CDLL, CFUNCTYPE, POINTER, Structure, c_int32, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p
from typing import Any

from autoclawd.app.domain.hotkeys import Modifier

KEYBOARD_EVENTS = int.from_bytes(b"keyb")
HOTKEY_PRESSED, HOTKEY_RELEASED = 5, 6
DIRECT_OBJECT = int.from_bytes(b"----")
HOTKEY_ID_TYPE = int.from_bytes(b"hkid")
EXCLUSIVE = 1
NOT_HANDLED, HOTKEY_EXISTS = -9874, -9878
KEY_ACTION_DISPLAY, NO_DEAD_KEYS = 3, 1
MODIFIER_BITS = {Modifier.CMD: 0x100, Modifier.SHIFT: 0x200, Modifier.ALT: 0x800, Modifier.CTRL: 0x1000}


class EventTypeSpec(Structure):
    """Carbon's name for a kind of event that a handler wants."""

    _fields_ = (("event_class", c_uint32), ("kind", c_uint32))


class EventHotKeyID(Structure):
    """The number by which Carbon says which hotkey was pressed."""

    _fields_ = (("signature", c_uint32), ("id", c_uint32))


EventHandler = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)

_carbon = CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
_foundation = CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation")
_Out = POINTER(c_void_p)


def _declare(name: str, result: Any, *arguments: Any, library: CDLL = _carbon) -> Any:
    function = library[name]
    function.restype, function.argtypes = result, arguments
    return function


GetApplicationEventTarget = _declare("GetApplicationEventTarget", c_void_p)
InstallEventHandler = _declare(
    "InstallEventHandler", c_int32, c_void_p, EventHandler, c_ulong, POINTER(EventTypeSpec), c_void_p, _Out
)
RemoveEventHandler = _declare("RemoveEventHandler", c_int32, c_void_p)
RegisterEventHotKey = _declare(
    "RegisterEventHotKey", c_int32, c_uint32, c_uint32, EventHotKeyID, c_void_p, c_uint32, _Out
)
UnregisterEventHotKey = _declare("UnregisterEventHotKey", c_int32, c_void_p)
GetEventKind = _declare("GetEventKind", c_uint32, c_void_p)
GetEventParameter = _declare(
    "GetEventParameter", c_int32, c_void_p, c_uint32, c_uint32, c_void_p, c_ulong, c_void_p, c_void_p
)
GetCurrentKeyModifiers = _declare("GetCurrentKeyModifiers", c_uint32)
CopySymbolicHotKeys = _declare("CopySymbolicHotKeys", c_int32, _Out)

CopyLatinLayout = _declare("TISCopyCurrentASCIICapableKeyboardLayoutInputSource", c_void_p)
TISGetInputSourceProperty = _declare("TISGetInputSourceProperty", c_void_p, c_void_p, c_void_p)
LAYOUT_DATA = c_void_p.in_dll(_carbon, "kTISPropertyUnicodeKeyLayoutData")
LMGetKbdType = _declare("LMGetKbdType", c_uint8)
UCKeyTranslate = _declare(
    "UCKeyTranslate",
    c_int32,
    c_void_p,  # layout
    c_uint16,  # key code
    c_uint16,  # action
    c_uint32,  # modifiers
    c_uint32,  # keyboard type
    c_uint32,  # options
    POINTER(c_uint32),  # dead key state
    c_ulong,  # room for characters
    POINTER(c_ulong),  # characters written
    POINTER(c_uint16),  # characters
)
CFDataGetBytePtr = _declare("CFDataGetBytePtr", c_void_p, c_void_p, library=_foundation)
CFRelease = _declare("CFRelease", None, c_void_p, library=_foundation)

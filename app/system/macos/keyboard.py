"""Typing on macOS, as Quartz events that carry their own characters."""

import time

import ApplicationServices
import Quartz

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.macos.responsible_app import allow_in

_MODIFIERS = (
    Quartz.kCGEventFlagMaskCommand
    | Quartz.kCGEventFlagMaskControl
    | Quartz.kCGEventFlagMaskAlternate
    | Quartz.kCGEventFlagMaskShift
)
# Some apps read only the first character of an event, and some drop events that come in a burst.
_PAUSE_SECONDS = 0.001
_ANY_KEY = 0


class MacKeyboard:
    """Needs the Accessibility permission, and asks for it on first use."""

    def is_key_held(self) -> bool:
        return bool(Quartz.CGEventSourceFlagsState(Quartz.kCGEventSourceStateHIDSystemState) & _MODIFIERS)

    def type(self, text: str) -> None:
        # Without the permission the events are dropped, and nothing says so.
        asking = {ApplicationServices.kAXTrustedCheckOptionPrompt: True}
        if not ApplicationServices.AXIsProcessTrustedWithOptions(asking):
            raise UserError(f"Dictation may not type. {allow_in('Accessibility')}")
        source = Quartz.CGEventSourceCreate(Quartz.kCGEventSourceStatePrivate)
        for character in text:
            for is_down in (True, False):
                event = Quartz.CGEventCreateKeyboardEvent(source, _ANY_KEY, is_down)
                Quartz.CGEventSetFlags(event, 0)
                Quartz.CGEventKeyboardSetUnicodeString(event, len(character.encode("utf-16-le")) // 2, character)
                Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
            time.sleep(_PAUSE_SECONDS)

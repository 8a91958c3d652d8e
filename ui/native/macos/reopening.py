"""Opening an app that is running starts no second process on macOS. It sends the first an Apple event."""

from collections.abc import Callable
from typing import Any

import Foundation

_CORE_EVENTS = int.from_bytes(b"aevt")
_REOPEN = int.from_bytes(b"rapp")


class AutoClawdReopenHandler(Foundation.NSObject):  # type: ignore[misc]
    """Qt's own handler only reports that the app is active, as any click on a window does."""

    def handleEvent_withReplyEvent_(self, event: Any, reply: Any) -> None:
        self.callback()


def handle_reopening(callback: Callable[[], object]) -> Any:
    """The caller keeps the result, since the system does not."""
    handler = AutoClawdReopenHandler.alloc().init()
    handler.callback = callback
    events = Foundation.NSAppleEventManager.sharedAppleEventManager()
    events.setEventHandler_andSelector_forEventClass_andEventID_(
        handler, "handleEvent:withReplyEvent:", _CORE_EVENTS, _REOPEN
    )
    return handler

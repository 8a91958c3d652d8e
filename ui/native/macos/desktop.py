"""Windows on macOS, through the AppKit objects behind Qt's."""

import os
from collections.abc import Callable, Mapping
from ctypes import c_void_p
from typing import Any

import AppKit
import objc
from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from autoclawd.app.domain.hotkeys import Chord
from autoclawd.ui.native.hotkeys import Hotkeys, NoHotkeys, OnChange
from autoclawd.ui.native.macos.blur import place_blur, remove_blur
from autoclawd.ui.native.macos.reopening import handle_reopening
from autoclawd.ui.native.raising import show_and_raise


class MacWindowSystem:
    """Floats, blurs and raises windows through AppKit, and binds hotkeys through Carbon."""

    def prepare(self) -> None:
        # Otherwise raising the pill, and starting at all, take the focus from the application in front.
        os.environ["QT_MAC_SET_RAISE_PROCESS"] = "0"
        os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"

    def become_accessory(self) -> None:
        # App Nap slows an app whose windows are all hidden, and transcription would fall behind.
        self._awake = AppKit.NSProcessInfo.processInfo().beginActivityWithOptions_reason_(
            AppKit.NSActivityUserInitiatedAllowingIdleSystemSleep, "Listening"
        )
        if _is_on_cocoa():
            AppKit.NSApplication.sharedApplication().setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)

    def on_reopen(self, callback: Callable[[], object]) -> None:
        if _is_on_cocoa():
            self._reopening = handle_reopening(callback)

    def has_compositor(self) -> bool:
        return True

    def float_above(self, window: QWidget) -> None:
        if not _is_on_cocoa():
            return
        panel = _view(window).window()
        if panel.isKindOfClass_(AppKit.NSPanel):
            panel.setStyleMask_(panel.styleMask() | AppKit.NSWindowStyleMaskNonactivatingPanel)
            # AppKit passes that style to the window server only as it creates a panel, and has no public way later.
            if panel.respondsToSelector_("_setPreventsActivation:"):
                panel._setPreventsActivation_(True)
        # Replaced whole: AppKit raises if Qt's MoveToActiveSpace is left beside CanJoinAllSpaces.
        panel.setCollectionBehavior_(
            AppKit.NSWindowCollectionBehaviorCanJoinAllSpaces
            | AppKit.NSWindowCollectionBehaviorFullScreenAuxiliary
            | AppKit.NSWindowCollectionBehaviorStationary
            | AppKit.NSWindowCollectionBehaviorIgnoresCycle
        )
        panel.setHidesOnDeactivate_(False)
        panel.setLevel_(AppKit.NSStatusWindowLevel)
        if window.isVisible():
            panel.orderFrontRegardless()

    def hide_from_capture(self, window: QWidget, is_hidden: bool) -> None:
        # From macOS 15, programs that capture with ScreenCaptureKit may see the window all the same.
        if _is_on_cocoa():
            sharing = AppKit.NSWindowSharingNone if is_hidden else AppKit.NSWindowSharingReadOnly
            _view(window).window().setSharingType_(sharing)

    def blur_behind(self, window: QWidget, area: QRect | None, radius: int, is_dark: bool) -> bool:
        if not _is_on_cocoa():
            return False
        if area is None or area.isEmpty():
            remove_blur(_view(window))
            return False
        return place_blur(_view(window), area, radius, is_dark)

    def bring_forward(self, window: QWidget) -> None:
        show_and_raise(window)
        if _is_on_cocoa():
            # The newer activate() waits for the application in front to yield, which it has no reason to do.
            AppKit.NSApplication.sharedApplication().activateIgnoringOtherApps_(True)
            native = _view(window).window()
            native.makeKeyAndOrderFront_(None)
            native.orderFrontRegardless()

    def hotkeys(self, bindings: Mapping[str, Chord], on_change: OnChange) -> Hotkeys:
        if not bindings:
            return NoHotkeys()
        if not _is_on_cocoa():
            return NoHotkeys("Hotkeys need the macOS desktop. Start AutoClawd without QT_QPA_PLATFORM.")
        from autoclawd.ui.native.macos.hotkeys import CarbonHotkeys

        return CarbonHotkeys(bindings, on_change)


def _is_on_cocoa() -> bool:
    """On any other Qt platform a window id is not a pointer, and following it would crash."""
    return QGuiApplication.platformName() == "cocoa"


def _view(window: QWidget) -> Any:
    return objc.objc_object(c_void_p=c_void_p(int(window.winId())))

"""Windows from Quartz, their text from the Accessibility API, and their pixels from ScreenCaptureKit."""

import queue
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
import objc
import Quartz
import ScreenCaptureKit as kit
from AppKit import NSApplication, NSApplicationActivationPolicyProhibited, NSRunningApplication

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.screen import Box, TextPiece
from autoclawd.app.system.desktop import Outline, Pixels, Window, WindowContent
from autoclawd.app.system.macos import ax
from autoclawd.app.system.macos.capture_kit import RECORDING_PANE, awaited
from autoclawd.app.system.macos.controls import AxControls
from autoclawd.app.system.macos.responsible_app import allow_in
from autoclawd.app.system.macos.screen import LEAST_HEIGHT

T = TypeVar("T")

# The Dock has a clear window over the whole screen. Menus and banners are higher still, and never in our pictures.
_DOCK_LAYER = 20
_ANY_INPUT = 0xFFFFFFFF


class MacDesktop:
    """The `Desktop` on macOS."""

    def __init__(self) -> None:
        # ScreenCaptureKit needs a connection to the window server, and this process must stay out of the Dock.
        NSApplication.sharedApplication().setActivationPolicy_(NSApplicationActivationPolicyProhibited)
        if not ax.is_trusted():
            raise UserError(allow_in("Accessibility"))
        self._is_allowed = bool(Quartz.CGPreflightScreenCaptureAccess() or Quartz.CGRequestScreenCaptureAccess())
        self._filter: tuple[int, Any] | None = None

    def shortfall(self) -> str | None:
        return None if self._is_allowed else f"Titles, OCR and screenshots are missing. {allow_in(RECORDING_PANE)}"

    def windows(self) -> list[Window]:
        with objc.autorelease_pool():
            shown = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements
            listed = Quartz.CGWindowListCopyWindowInfo(shown, Quartz.kCGNullWindowID) or []
            showing = [it for it in listed if 0 <= it["kCGWindowLayer"] < _DOCK_LAYER and it.get("kCGWindowAlpha", 1)]
            found = [(_window(it), it["kCGWindowLayer"]) for it in showing]
        front = next((each for each, layer in found if layer == 0 and each.box.height >= LEAST_HEIGHT), None)
        return [replace(each, is_focused=each is front) for each, _ in found]

    def may_have_changed(self, window: Window) -> bool:
        return True

    def outline(self, window: Window) -> Outline:
        return _from_tree(window, ax.AxTree.outline) or Outline()

    def content(self, window: Window) -> WindowContent:
        return _from_tree(window, ax.AxTree.content) or WindowContent()

    def selection(self, window: Window) -> list[TextPiece]:
        return _from_tree(window, ax.AxTree.selection) or []

    def controls(self) -> AxControls:
        return AxControls()

    def grab(self, window: Window) -> "Pixels | None":
        """Of that window alone, whatever lies over or under it."""
        with objc.autorelease_pool(), suppress(PermissionError, queue.Empty):
            if self._is_allowed and (only := self._filter_for(window)):
                size = window.box.scaled(only.pointPixelScale())
                configuration = kit.SCStreamConfiguration.alloc().init()
                configuration.setWidth_(size.width)
                configuration.setHeight_(size.height)
                configuration.setShowsCursor_(False)
                configuration.setIgnoreShadowsSingleWindow_(True)
                capture = kit.SCScreenshotManager.captureImageWithFilter_configuration_completionHandler_
                (image,) = awaited(partial(capture, only, configuration))
                data = bytes(Quartz.CGDataProviderCopyData(Quartz.CGImageGetDataProvider(image)))
                # BGRA, in rows that may be padded.
                shape = Quartz.CGImageGetHeight(image), Quartz.CGImageGetWidth(image), 4
                return np.ndarray(shape, np.uint8, data, strides=(Quartz.CGImageGetBytesPerRow(image), 4, 1))
        return None

    def pointer(self) -> tuple[int, int]:
        at = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
        return round(at.x), round(at.y)

    def idle_seconds(self) -> float:
        return float(
            Quartz.CGEventSourceSecondsSinceLastEventType(Quartz.kCGEventSourceStateHIDSystemState, _ANY_INPUT)
        )

    def _filter_for(self, window: Window) -> Any:
        if self._filter is None or self._filter[0] != window.id:
            (content,) = awaited(kit.SCShareableContent.getShareableContentWithCompletionHandler_)
            found = next((each for each in content.windows() if each.windowID() == window.id), None)
            self._filter = window.id, found and kit.SCContentFilter.alloc().initWithDesktopIndependentWindow_(found)
        return self._filter[1]


def _window(listed: Any) -> Window:
    bounds = listed["kCGWindowBounds"]
    pid = int(listed["kCGWindowOwnerPID"])
    # The name is in the user's language, and the bundle's is not.
    app = NSRunningApplication.runningApplicationWithProcessIdentifier_(pid)
    return Window(
        id=int(listed["kCGWindowNumber"]),
        box=Box(*(round(bounds[name]) for name in ("X", "Y", "Width", "Height"))),
        pid=pid,
        app=str(listed.get("kCGWindowOwnerName", "")),
        aliases=(str(app.bundleIdentifier() or ""),) if app else (),
        title=str(listed.get("kCGWindowName", "")),
    )


def _from_tree(window: Window, read: Callable[[ax.AxTree], T]) -> T | None:
    with objc.autorelease_pool():
        tree = ax.AxTree.of(window)
        return read(tree) if tree else None

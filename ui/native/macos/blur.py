"""An NSVisualEffectView behind part of a Qt window.

It is a sibling below Qt's view, because a child would cover what Qt paints.
"""

from functools import cache
from typing import Any

import AppKit
from PySide6.QtCore import QRect

_IDENTIFIER = "autoclawd.blur"


def place_blur(view: Any, area: QRect, radius: int, is_dark: bool) -> bool:
    parent = view.superview()
    if parent is None:
        return False
    blur = _find(view)
    if blur is None:
        blur = _create()
        parent.addSubview_positioned_relativeTo_(blur, AppKit.NSWindowBelow, view)
    blur.setFrame_(parent.convertRect_fromView_(((area.x(), area.y()), (area.width(), area.height())), view))
    blur.setMaskImage_(_rounded_mask(min(radius, area.width() // 2, area.height() // 2)))
    appearance = AppKit.NSAppearanceNameVibrantDark if is_dark else AppKit.NSAppearanceNameVibrantLight
    blur.setAppearance_(AppKit.NSAppearance.appearanceNamed_(appearance))
    return True


def remove_blur(view: Any) -> None:
    blur = _find(view)
    if blur is not None:
        blur.removeFromSuperview()


def _find(view: Any) -> Any:
    siblings = () if view.superview() is None else view.superview().subviews()
    return next((sibling for sibling in siblings if sibling.identifier() == _IDENTIFIER), None)


def _create() -> Any:
    blur = AppKit.NSVisualEffectView.alloc().initWithFrame_(((0, 0), (0, 0)))
    blur.setIdentifier_(_IDENTIFIER)
    blur.setMaterial_(AppKit.NSVisualEffectMaterialPopover)
    blur.setBlendingMode_(AppKit.NSVisualEffectBlendingModeBehindWindow)
    # By default the blur shows only while its window is active, which the pill never is.
    blur.setState_(AppKit.NSVisualEffectStateActive)
    # AppKit measures from the bottom and Qt from the top.
    blur.setAutoresizingMask_(AppKit.NSViewMinYMargin)
    return blur


@cache
def _rounded_mask(radius: int) -> Any:
    """Four corners around a middle that stretches to any size."""

    def draw(bounds: Any) -> bool:
        AppKit.NSColor.blackColor().setFill()
        AppKit.NSBezierPath.bezierPathWithRoundedRect_xRadius_yRadius_(bounds, radius, radius).fill()
        return True

    side = 2 * radius + 1
    mask = AppKit.NSImage.imageWithSize_flipped_drawingHandler_((side, side), False, draw)
    mask.setCapInsets_((radius, radius, radius, radius))
    mask.setResizingMode_(AppKit.NSImageResizingModeStretch)
    return mask

"""What the wheels cannot vouch for. They list only the selectors whose types the runtime does not tell in full.

Look a new one up in Apple's headers before adding it. On a Mac, a test asks the runtime for each.
"""

SELECTORS = {
    "AVCaptureDevice": {"authorizationStatusForMediaType:"},
    "CLLocationManager": {"requestWhenInUseAuthorization"},
    "CWInterface": {"interfaceMode", "ssidData"},
    "CWWiFiClient": {"interfaces", "sharedWiFiClient"},
    "NSAppearance": {"appearanceNamed:"},
    "NSAppleEventManager": {"sharedAppleEventManager"},
    "NSApplication": {"sharedApplication"},
    "NSBezierPath": {"fill"},
    "NSBundle": {"bundleWithPath:"},
    "NSColor": {"blackColor", "setFill"},
    "NSImage": {"setCapInsets:", "setResizingMode:"},
    "NSObject": {"alloc"},
    "NSOperationQueue": {"mainQueue"},
    "NSPasteboard": {"changeCount", "generalPasteboard", "stringForType:", "types"},
    "NSProcessInfo": {"beginActivityWithOptions:reason:", "processInfo"},
    "NSRunningApplication": {
        *("bundleIdentifier", "runningApplicationWithProcessIdentifier:", "runningApplicationsWithBundleIdentifier:"),
    },
    "NSURL": {"absoluteString"},
    "NSView": {
        *("addSubview:positioned:relativeTo:", "removeFromSuperview", "setAutoresizingMask:"),
        *("subviews", "superview", "window"),
    },
    "NSVisualEffectView": {"setBlendingMode:", "setMaskImage:", "setMaterial:", "setState:"},
    "NSWindow": {
        *("makeKeyAndOrderFront:", "orderFrontRegardless", "setCollectionBehavior:", "setLevel:"),
        *("setSharingType:", "setStyleMask:", "styleMask"),
    },
    "SCContentFilter": {"pointPixelScale"},
    "SCShareableContent": {"displays"},
    "SCStreamConfiguration": {"setChannelCount:", "setSampleRate:"},
    "SCWindow": {"windowID"},
}
# No header has it, so the code asks before it sends it.
PRIVATE_SELECTORS = {"_setPreventsActivation:"}
# The first is Electron's. The others are roles that AppKit names only at run time.
STRINGS = {"AXManualAccessibility", "AXLink", "AXTabButton", "AXWebArea"}

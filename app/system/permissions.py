"""What the system has to allow, and where its settings for that are. Looking never makes it ask."""

import shutil
import subprocess
import sys
import threading
from functools import cache

from autoclawd.app.domain.setup import Permission

_HEARING = "For hearing you."


def open_settings(permission: Permission) -> None:
    nowhere = subprocess.DEVNULL
    process = subprocess.Popen(permission.opener, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)
    threading.Thread(target=process.wait, name="system settings", daemon=True).start()


@cache
def ask_to_read_windows() -> None:
    """At most once while the app runs. macOS shows its question at every call, until the answer is yes."""
    if sys.platform == "darwin":
        import ApplicationServices

        ApplicationServices.AXIsProcessTrustedWithOptions({ApplicationServices.kAXTrustedCheckOptionPrompt: True})


if sys.platform == "darwin":
    _PRIVACY = "x-apple.systempreferences:com.apple.preference.security?Privacy_"
    _NOT_DETERMINED = 0
    _AUTHORIZED = 3

    def permissions() -> list[Permission]:
        import ApplicationServices
        import objc
        import Quartz
        from Foundation import NSBundle

        from autoclawd.app.system.macos.responsible_app import responsible_app

        app = responsible_app()
        NSBundle.bundleWithPath_("/System/Library/Frameworks/AVFoundation.framework").load()
        # "soun" is AVMediaTypeAudio.
        microphone = objc.lookUpClass("AVCaptureDevice").authorizationStatusForMediaType_("soun")
        return [
            Permission(
                name="Microphone",
                use=f"{_HEARING} macOS asks when you test the microphone, and gives each permission to {app}.",
                is_granted=None if microphone == _NOT_DETERMINED else microphone == _AUTHORIZED,
                opener=("/usr/bin/open", f"{_PRIVACY}Microphone"),
            ),
            Permission(
                name="Accessibility",
                use="Only for reading the screen and for dictation. macOS asks when you first use either.",
                is_granted=bool(ApplicationServices.AXIsProcessTrusted()),
                is_optional=True,
                opener=("/usr/bin/open", f"{_PRIVACY}Accessibility"),
            ),
            Permission(
                name="Screen Recording",
                use=f"Only for text in pictures, and for system audio. Start {app} again once you have allowed it.",
                is_granted=bool(Quartz.CGPreflightScreenCaptureAccess()),
                is_optional=True,
                opener=("/usr/bin/open", f"{_PRIVACY}ScreenCapture"),
            ),
        ]

elif sys.platform == "win32":
    import winreg

    _CONSENT = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\microphone"

    def _is_denied(root: int, path: str) -> bool:
        try:
            with winreg.OpenKey(root, path) as key:
                return bool(winreg.QueryValueEx(key, "Value")[0] == "Deny")
        except OSError:
            return False

    def permissions() -> list[Permission]:
        machine = winreg.HKEY_LOCAL_MACHINE
        user = winreg.HKEY_CURRENT_USER
        switches = ((machine, _CONSENT), (user, _CONSENT), (user, rf"{_CONSENT}\NonPackaged"))
        return [
            Permission(
                name="Microphone",
                use=f"{_HEARING} “Let desktop apps access your microphone” has to be on.",
                is_granted=not any(_is_denied(*switch) for switch in switches),
                opener=("explorer.exe", "ms-settings:privacy-microphone"),
            )
        ]

else:
    _SOUND_SETTINGS = (("gnome-control-center", "sound"), ("systemsettings", "kcm_pulseaudio"), ("pavucontrol",))

    def permissions() -> list[Permission]:
        return [
            Permission(
                name="Microphone",
                use=f"{_HEARING} Linux asks for no permission, but its sound settings can mute it.",
                is_granted=True,
                opener=next((words for words in _SOUND_SETTINGS if shutil.which(words[0])), ()),
            ),
            Permission(
                name="Screen",
                use="Only if you switch on reading it. X11 asks for nothing. On Wayland, only X11 apps can be read.",
                is_granted=True,
                is_optional=True,
            ),
        ]

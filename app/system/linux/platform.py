import os
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from autoclawd.app.system.desktop import Desktop
from autoclawd.app.system.front_window import FrontWindow
from autoclawd.app.system.keyboard import Keyboard
from autoclawd.app.system.linux import sandbox
from autoclawd.app.system.linux.screen_lock import ScreenLock
from autoclawd.app.system.linux.senses import LinuxSenses
from autoclawd.app.system.linux.sound import LinuxSound
from autoclawd.app.system.linux.x11 import X11, can_open_display
from autoclawd.app.system.power import is_on_battery
from autoclawd.app.system.senses import Senses
from autoclawd.app.system.sound import SoundSystem
from autoclawd.app.system.system_voice import SystemVoice

# Claude Code makes a second user namespace inside bubblewrap's. Ubuntu 24.04 allows only the first.
_SANDBOX_PROBE = "bwrap --unshare-all --ro-bind / / --proc /proc --dev /dev unshare --user --pid --fork true"
_DISPLAY_CURE = "Start AutoClawd from a desktop, or run: autoclawd run --headless"


class Linux:
    """The `Platform` on Linux."""

    def __init__(self) -> None:
        self._screen_lock = ScreenLock()
        self._x11 = X11()

    def sandbox_problem(self) -> str | None:
        if not (shutil.which("bwrap") and shutil.which("socat")):
            return "The sandbox needs bubblewrap and socat. Run: sudo apt-get install bubblewrap socat"
        if subprocess.run(_SANDBOX_PROBE.split(), capture_output=True, check=False).returncode:
            return (
                "This system does not let bubblewrap make user namespaces. On Ubuntu, run: "
                "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
            )
        return None

    def confined(self, command: Sequence[str], folder: Path, readable: Sequence[Path] = ()) -> list[str]:
        return sandbox.confined(command, folder, readable)

    def display_problem(self) -> str | None:
        display = os.environ.get("DISPLAY")
        plugins = os.environ.get("QT_QPA_PLATFORM", "")
        if set(plugins.split(";")) - {"", "xcb"} or (os.environ.get("WAYLAND_DISPLAY") and not plugins):
            return None
        if not display:
            return f"There is no display. {_DISPLAY_CURE}"
        # Qt aborts the process on a display that it cannot open.
        return None if can_open_display() else f"The display {display} cannot be opened. {_DISPLAY_CURE}"

    def sound_system(self) -> SoundSystem:
        return LinuxSound()

    def senses(self) -> Senses:
        return LinuxSenses()

    def desktop(self) -> Desktop:
        from autoclawd.app.system.linux.desktop import LinuxDesktop

        return LinuxDesktop()

    def keyboard(self) -> Keyboard:
        from autoclawd.app.system.linux.keyboard import X11Keyboard

        return X11Keyboard()

    def voice(self) -> SystemVoice:
        from autoclawd.app.system.linux.system_voice import SpeechDispatcher

        return SpeechDispatcher()

    def front_window(self) -> FrontWindow | None:
        # A connection of its own, because the other belongs to the thread that polls.
        with closing(X11()) as x11:
            return x11.front_window()

    def is_locked(self) -> bool:
        return self._screen_lock.is_locked()

    def is_on_battery(self) -> bool:
        return is_on_battery()

    def is_full_screen(self) -> bool:
        return self._x11.is_full_screen()

    def close(self) -> None:
        self._screen_lock.close()
        self._x11.close()

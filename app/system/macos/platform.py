import subprocess
from collections.abc import Sequence
from pathlib import Path

from autoclawd.app.system.desktop import Desktop
from autoclawd.app.system.front_window import FrontWindow
from autoclawd.app.system.keyboard import Keyboard
from autoclawd.app.system.macos import sandbox, screen
from autoclawd.app.system.macos.senses import MacSenses
from autoclawd.app.system.macos.sound import MacSound
from autoclawd.app.system.power import is_on_battery
from autoclawd.app.system.senses import Senses
from autoclawd.app.system.sound import SoundSystem
from autoclawd.app.system.system_voice import SystemVoice

_SANDBOX_PROBE = ("/usr/bin/sandbox-exec", "-p", "(version 1) (allow default)", "/usr/bin/true")


class MacOS:
    """The `Platform` on macOS."""

    def sandbox_problem(self) -> str | None:
        if subprocess.run(_SANDBOX_PROBE, capture_output=True, check=False).returncode:
            return "macOS cannot nest sandboxes. Start AutoClawd from Terminal, not from a sandboxed program."
        return None

    def confined(self, command: Sequence[str], folder: Path, readable: Sequence[Path] = ()) -> list[str]:
        return sandbox.confined(command, folder, readable)

    def display_problem(self) -> str | None:
        return None

    def sound_system(self) -> SoundSystem:
        return MacSound()

    def senses(self) -> Senses:
        return MacSenses()

    def desktop(self) -> Desktop:
        from autoclawd.app.system.macos.desktop import MacDesktop

        return MacDesktop()

    def keyboard(self) -> Keyboard:
        from autoclawd.app.system.macos.keyboard import MacKeyboard

        return MacKeyboard()

    def voice(self) -> SystemVoice:
        from autoclawd.app.system.macos.system_voice import MacVoice

        return MacVoice()

    def front_window(self) -> FrontWindow | None:
        return screen.front_window()

    def is_locked(self) -> bool:
        return screen.is_locked()

    def is_on_battery(self) -> bool:
        return is_on_battery()

    def is_full_screen(self) -> bool:
        return screen.is_full_screen()

    def close(self) -> None:
        """No connection is kept."""

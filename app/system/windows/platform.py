import sys
from collections.abc import Sequence
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.desktop import Desktop
from autoclawd.app.system.front_window import FrontWindow
from autoclawd.app.system.keyboard import Keyboard
from autoclawd.app.system.power import is_on_battery
from autoclawd.app.system.senses import Senses
from autoclawd.app.system.sound import SoundSystem
from autoclawd.app.system.system_voice import SystemVoice
from autoclawd.app.system.windows import screen, senses
from autoclawd.app.system.windows.sound import WindowsSound

assert sys.platform == "win32"


class Windows:
    """The `Platform` on Windows."""

    def sandbox_problem(self) -> str | None:
        return "Claude Code has no sandbox on Windows. For unattended commands, run AutoClawd in WSL 2."

    def confined(self, command: Sequence[str], folder: Path, readable: Sequence[Path] = ()) -> list[str]:
        raise UserError(self.sandbox_problem())

    def display_problem(self) -> str | None:
        return None

    def sound_system(self) -> SoundSystem:
        return WindowsSound()

    def senses(self) -> Senses:
        return senses.WindowsSenses()

    def desktop(self) -> Desktop:
        from autoclawd.app.system.windows.desktop import WindowsDesktop

        return WindowsDesktop()

    def keyboard(self) -> Keyboard:
        from autoclawd.app.system.windows.keyboard import WindowsKeyboard

        return WindowsKeyboard()

    def voice(self) -> SystemVoice:
        from autoclawd.app.system.windows.system_voice import SapiVoice

        return SapiVoice()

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

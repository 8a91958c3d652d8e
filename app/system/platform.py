"""What the core asks of the operating system."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from autoclawd.app.system.desktop import Desktop
from autoclawd.app.system.front_window import FrontWindow
from autoclawd.app.system.keyboard import Keyboard
from autoclawd.app.system.senses import Senses
from autoclawd.app.system.sound import SoundSystem
from autoclawd.app.system.system_voice import SystemVoice

# As Node names it, and so as skills do: darwin, linux or win32.
SYSTEM: str = sys.platform


class Platform(Protocol):
    """The one interface behind which each operating system's code lies."""

    def sandbox_problem(self) -> str | None:
        """Why Claude Code's shell sandbox cannot work here, and the cure; None when it can."""

    def confined(self, command: Sequence[str], folder: Path, readable: Sequence[Path] = ()) -> list[str]:
        """The command, with only the system's programs, this folder and what is `readable`. Ask `sandbox_problem`."""

    def display_problem(self) -> str | None:
        """Why no window can be shown, and the cure; None when one can."""

    def sound_system(self) -> SoundSystem:
        """A new one, which the caller closes."""

    def senses(self) -> Senses: ...

    def desktop(self) -> Desktop:
        """For the process that reads the screen."""

    def keyboard(self) -> Keyboard: ...

    def voice(self) -> SystemVoice: ...

    def front_window(self) -> FrontWindow | None:
        """None when it is ours, or unknown."""

    # The next three are polled from one thread. They are cheap, bounded in time, and False when unknown.

    def is_locked(self) -> bool: ...

    def is_on_battery(self) -> bool: ...

    def is_full_screen(self) -> bool:
        """Whether the window in front is another app's, and in full screen."""

    def close(self) -> None:
        """Drop the connections that polling keeps."""


def this_platform() -> Platform:
    if sys.platform == "darwin":
        from autoclawd.app.system.macos.platform import MacOS

        return MacOS()
    elif sys.platform == "win32":
        from autoclawd.app.system.windows.platform import Windows

        return Windows()
    else:
        from autoclawd.app.system.linux.platform import Linux

        return Linux()

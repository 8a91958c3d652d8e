"""What dictation asks of the operating system: typing into the app in front, with no use of the clipboard."""

from typing import Protocol


class Keyboard(Protocol):
    """Both methods raise UserError, with the cure, where typing is not possible."""

    def is_key_held(self) -> bool:
        """Whether the user still holds a key that would turn typed letters into shortcuts."""

    def type(self, text: str) -> None:
        """The text is one line, with no control characters."""

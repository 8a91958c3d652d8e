"""Errors that the user can mend. Each message is one line that names the cause and the cure."""

import errno

from autoclawd.app.domain.text import inert


class UserError(Exception):
    """A fault that the user can fix, whose message is shown as it is."""


class NotFound(UserError):
    """Nothing has the id or the name that was given."""


class Forbidden(UserError):
    """The caller lacks the right to do what it asked for."""


class TooOften(UserError):
    """It is past a limit on how often it may be done, and can be tried again later."""


class Damaged(UserError):
    """The database or the settings file, which `autoclawd repair` can set aside."""


class Stopped(UserError):
    """The app was told to quit in the middle of the work."""

    def __init__(self) -> None:
        super().__init__("AutoClawd was stopped before it had finished. What it had stored is kept.")


def explain(error: Exception) -> str:
    """One line for the user about any error."""
    match error:
        case UserError():
            text = str(error)
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            place = f" at {error.filename}" if error.filename else ""
            text = f"The disk is full{place}. Free some space, then try again."
        case OSError(strerror=str(cause)):
            place = f": {error.filename}" if error.filename else ""
            text = f"{cause}{place}. Check the path, its permissions and the free space, then try again."
        case _:
            text = f"AutoClawd met a fault of its own ({type(error).__name__}). Its logs folder has the details."
    return inert(" ".join(text.splitlines()))

"""Which steps of a routine sign in, and which may have changed something."""

import re
from collections.abc import Sequence

from autoclawd.app.features.webapps.values.routines import RoutineStep, StepAction

# A name, a button that leads on to the password, a box to tick, and a few slips.
MOST_BEFORE_PASSWORD = 10
_SIGN_IN_WORDS = re.compile(
    r"\b(?:log|sign)[ _-]?(?:in|on)\b|\bauth(?:enticate)?\b|anmelden|connexion|se connecter|iniciar sesi|ログイン|登录",
    re.IGNORECASE,
)
_FIELD_ROLES = ("textbox", "searchbox", "combobox", "spinbutton", "date", "list", "option", "checkbox", "radio", "tab")


def is_for_signing_in(url: str) -> bool:
    return bool(_SIGN_IN_WORDS.search(url.partition("?")[0]))


def sign_in_length(url: str, steps: Sequence[RoutineStep]) -> int:
    """How many of the first steps sign in. A password that confirms a deletion, or a new one, is no sign-in."""
    typed = next((place for place, step in enumerate(steps[: MOST_BEFORE_PASSWORD + 1]) if step.secret), None)
    if typed is None:
        return 0
    sent = next((place for place in range(typed, len(steps)) if _presses_a_button(steps[place])), None)
    if sent is None or len({step.target and step.target.name for step in steps[:sent] if step.secret}) > 1:
        return 0
    button = steps[sent].target
    is_named = is_for_signing_in(url) or (button and _SIGN_IN_WORDS.search(button.name))
    return sent + 1 if is_named else 0


def only_signs_in(url: str, steps: Sequence[RoutineStep]) -> bool:
    length = sign_in_length(url, steps)
    return length > 0 and all(step.type is StepAction.EXPECT for step in steps[length:])


def first_that_may_submit(steps: Sequence[RoutineStep], address: str) -> int | None:
    """Its number. `address` is the pattern of the page before them.

    A page may save through a socket, so a command is harmless only if teaching saw it lead to another page by reading.
    """
    for number, step in enumerate(steps, 1):
        expects = step.expects
        has_moved = bool(expects and expects.address not in ("", address))
        if (expects and expects.requests) or (_is_a_command(step) and not has_moved):
            return number
        address = expects.address if expects and expects.address else address
    return None


def _presses_a_button(step: RoutineStep) -> bool:
    is_on_a_button = step.type is StepAction.CLICK and step.target is not None and step.target.role == "button"
    return is_on_a_button or (step.type is StepAction.KEY and step.key == "Enter")


def _is_a_command(step: RoutineStep) -> bool:
    match step.type:
        case StepAction.CLICK:
            return step.target is None or step.target.role not in _FIELD_ROLES
        case StepAction.KEY:
            is_in_a_field = step.target is not None and step.target.role in _FIELD_ROLES
            return step.key.endswith(("Enter", "+s")) or not (is_in_a_field or step.key.endswith("Tab"))
        case _:
            return step.type in (StepAction.ACCEPT, StepAction.DRAG, StepAction.UPLOAD)

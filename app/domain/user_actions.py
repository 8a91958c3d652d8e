"""What the user did to a control, as Learn mode records it. It is a finished deed, and never a key."""

import json
import re
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.secrets import REDACTED, redacted
from autoclawd.app.domain.text import plain

NAME_CHARACTERS = 80
VALUE_CHARACTERS = 300
# A password that has been revealed is an ordinary field.
_SECRET_FIELD = re.compile(
    r"pass(word|wort|phrase|code)|contraseña|mot de passe|senha|пароль|密码|パスワード|secret|token|api.?key"
    r"|\b(pin|otp|cv[vc]2?)\b|(security|verification|one.time|recovery|backup|authentication) code"
    r"|card.?(number|no\b)|(credit|debit).?card|kartennummer|numéro de (la )?carte|número de (la )?tarjeta",
    re.IGNORECASE,
)
# One with a slip in it fails the card's checksum, and still gives the card away.
_LIKE_A_CARD = re.compile(r"(?<![\w+])[2-6](?:[ -]?\d){13,18}(?!\w)")


class ActionKind(StrEnum):
    """What was done. `WITHHELD` is typing whose text is not kept."""

    CLICKED = "clicked"
    TICKED = "ticked"
    UNTICKED = "unticked"
    CHOSE = "chose"
    ENTERED = "entered"
    WITHHELD = "withheld"
    SUBMITTED = "submitted"
    DRAGGED = "dragged"
    UPLOADED = "uploaded"
    AGREED = "agreed"
    DECLINED = "declined"
    OPENED = "opened"
    WENT_BACK = "went_back"


@dataclass(frozen=True, kw_only=True)
class UserAction:
    """`control` is a noun such as "button", and `name` what that is labelled."""

    at: datetime
    kind: ActionKind
    control: str = ""
    name: str = ""
    value: str = ""

    def __str__(self) -> str:
        """Whatever came from the screen is a JSON string in it."""
        name, value = (json.dumps(each, ensure_ascii=False) for each in (self.name, self.value))
        control = f"the {self.control} {name}" if self.name else f"an unnamed {self.control}"
        inside = f" in {control}" if self.control else ""
        return {
            ActionKind.CLICKED: f"Clicked {control}",
            ActionKind.TICKED: f"Ticked {name if self.name else control}",
            ActionKind.UNTICKED: f"Unticked {name if self.name else control}",
            ActionKind.CHOSE: f"Chose {value}{inside}",
            ActionKind.ENTERED: f"Entered {value}{inside}" if self.value else f"Cleared {control}",
            ActionKind.WITHHELD: f"Entered something that is not recorded{inside}",
            ActionKind.SUBMITTED: f"Submitted {control}",
            ActionKind.DRAGGED: f"Dragged {control}" + (f" to {value}" if self.value else ""),
            ActionKind.UPLOADED: f"Uploaded {value}",
            ActionKind.AGREED: f"Agreed to {value}",
            ActionKind.DECLINED: f"Declined {value}",
            ActionKind.OPENED: f"Opened {value}",
            ActionKind.WENT_BACK: "Went back",
        }[self.kind]


@dataclass(frozen=True)
class PlacedAction:
    """An action, and the window or page in which it was done."""

    action: UserAction
    view: ScreenView


def asks_for_secret(label: str) -> bool:
    return bool(_SECRET_FIELD.search(label))


def without_secrets(action: UserAction) -> UserAction:
    """As it may be kept. Secrets go before the text is cut short, since half of one is not known for a secret."""
    name, value = (plain(_LIKE_A_CARD.sub(REDACTED, redacted(each))) for each in (action.name, action.value))
    if action.kind is ActionKind.WITHHELD or (
        action.kind is ActionKind.ENTERED and (asks_for_secret(action.name) or REDACTED in value)
    ):
        return replace(action, kind=ActionKind.WITHHELD, name=name[:NAME_CHARACTERS], value="")
    return replace(action, name=name[:NAME_CHARACTERS], value=value[:VALUE_CHARACTERS])

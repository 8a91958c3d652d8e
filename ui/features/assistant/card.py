"""A confirmation card: who asks, all of what would be done, and the owner's answer."""

from typing import Any

from PySide6.QtWidgets import QFrame

from autoclawd.app.declaring import Action
from autoclawd.app.domain.cards import Card, CardStatus
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.assistant.actions.cards import cards_confirm, cards_decline
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import Chip, ElidedLabel, Label, Notice
from autoclawd.ui.glass.layout import column, frame, row
from autoclawd.ui.glass.tokens import SMALL, Tone

_STATUSES = {
    CardStatus.OPEN: ("Waits for you", Tone.WAITING),
    CardStatus.RUNNING: ("Running", Tone.RUNNING),
    CardStatus.CONFIRMED: ("Confirmed", Tone.GOOD),
    CardStatus.INTERRUPTED: ("Cut off", Tone.FAILED),
    CardStatus.FAILED: ("Failed", Tone.FAILED),
    CardStatus.DECLINED: ("Declined", Tone.SECONDARY),
    CardStatus.EXPIRED: ("Expired", Tone.SECONDARY),
}


class CardView(QFrame):
    """Shows all that an agent asks to do, with Confirm and Decline."""

    def __init__(self, card: Card, bridge: Bridge) -> None:
        super().__init__()
        self._id, self._bridge = card.id, bridge
        self.setProperty("look", "card")
        self._status, self._error = Chip(), Notice()
        until = ElidedLabel(f"Until {wording.clock(card.expires_at, now())}", Tone.FAINT, SMALL)
        decline = button("Decline", lambda: self._answer(cards_decline))
        self._buttons = frame(
            row(until, None, decline, button("Confirm", lambda: self._answer(cards_confirm), "primary"))
        )
        details = Label(wording.breakable("\n".join(card.details)), Tone.SECONDARY)
        top = row(ElidedLabel(f"{card.asker} asks to", Tone.FAINT, SMALL), None, self._status)
        parts = (top, Label(card.title, bold=True), details, self._error, self._buttons)
        self.setLayout(column(*parts, margins=(16, 12, 12, 12)))
        self.present(card)

    def present(self, card: Card) -> None:
        has_expired = card.status is CardStatus.OPEN and card.expires_at <= now()
        self._status.say(*_STATUSES[CardStatus.EXPIRED if has_expired else card.status])
        self._buttons.setVisible(card.status is CardStatus.OPEN and not has_expired)
        if card.reason:
            self._error.say(card.reason)

    def _answer(self, action: Action[..., Any]) -> None:
        self._buttons.setEnabled(False)
        self._bridge.call(action, id=self._id)

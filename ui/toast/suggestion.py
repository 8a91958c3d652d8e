"""How a suggestion looks as a toast, and the suggestion to run a capability."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from autoclawd.app.actions.offers import offers_accept, offers_ignore, offers_never
from autoclawd.app.domain.capabilities import Capability
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import Click, Suggestion
from autoclawd.ui.glass.controls import IconButton, PaintedButton, button
from autoclawd.ui.glass.emblem import Emblem
from autoclawd.ui.glass.labels import ElidedLabel
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.tokens import SMALL, Tone


def offer_of(capability: Capability, bridge: Bridge, open_page: Callable[[str], object]) -> Suggestion:
    """One whose grants are not approved opens in Agents, where they can be read."""
    slug = capability.slug
    run = partial(bridge.call, offers_accept, slug=slug)
    review = partial(open_page, f"Agents/offer/{slug}")
    return Suggestion(
        emoji=capability.emoji,
        title=capability.name,
        question="Automate this?",
        accept=run if capability.is_approved else review,
        ignore=partial(bridge.call, offers_ignore, slug=slug),
        never=partial(bridge.call, offers_never, slug=slug),
    )


class SuggestionCard(PaintedButton):
    """Shows a suggestion in the toast's window, as one large button. `answered` carries the reply that was chosen."""

    answered = Signal(object)

    def __init__(self) -> None:
        super().__init__("Suggestion")
        self._shown: Suggestion | None = None
        self._emblem = Emblem()
        self._title = ElidedLabel(bold=True)
        self._question = ElidedLabel(tone=Tone.ACCENT, size=SMALL)
        self._never = button("Never for this", lambda: self._answer(lambda shown: shown.never), "quiet")
        close = IconButton("close", "Close", lambda: self._answer(lambda shown: shown.ignore))
        words = column(row(self._title, close, grow=self._title), row(self._question, None, self._never), spacing=0)
        self.setLayout(row(self._emblem, words, spacing=12, margins=(14, 8, 8, 10), grow=words))
        self.setFixedHeight(70)
        self.clicked.connect(lambda: self._answer(lambda shown: shown.accept))

    def present(self, suggestion: Suggestion) -> None:
        self._shown, self._emblem.emoji = suggestion, suggestion.emoji
        self._title.say(suggestion.title)
        self._never.setVisible(suggestion.never is not None)
        self._question.say(suggestion.question)
        self.setAccessibleName(f"{suggestion.title}. {suggestion.question}")

    def _answer(self, reply_to: Callable[[Suggestion], Click | None]) -> None:
        if self._shown:
            self.answered.emit(reply_to(self._shown))

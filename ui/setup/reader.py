"""The step that offers a cloud model as the reader. It says what is sent and what that costs before the click."""

from functools import partial

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.setup import setup_reader, setup_readers
from autoclawd.app.domain.setup import ReaderOffer
from autoclawd.app.settings.models import AnalysisProvider
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.form import FormRow
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import Chip, Label
from autoclawd.ui.glass.layout import column, frame, refill
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.setup.step import SetupStep, card
from autoclawd.ui.state import AppState

_SENT = (
    "Each passage that this machine takes for a possible task, with up to two lines on each side, whoever said it and "
    "without a click. With it go the names of your projects and of speakers, and your word list. Other talk, sound, "
    "the screen and your files are not sent. There are at most 40 requests an hour, within your daily cap."
)
_NO_KEY = "It needs a key of Anthropic, OpenAI, Groq, OpenRouter or Gemini. Add one in the step before, or in Settings."


class ReaderStep(SetupStep):
    """Lists the providers that have a key, each with one button."""

    name = "Stronger reader"

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__(state, bridge)
        self._shown: list[ReaderOffer] | None = None
        self._offers = column()
        sent = column(
            Label("What is sent", bold=True), Label(_SENT, Tone.SECONDARY), spacing=3, margins=(16, 10, 16, 10)
        )
        self._lay_out(
            "A stronger reader",
            "This is optional. A cloud model writes better titles and summaries, and fixes misheard names. When it "
            "is sure that you meant a task, that task runs without asking, if its project allows that.",
            card(frame(sent)),
            self._offers,
        )
        state.settings_changed.connect(self._refresh_if_shown)

    def refresh(self) -> None:
        self._bridge.call(setup_readers).then(self._show).catch(self._problem.say)

    def _show(self, offers: list[ReaderOffer]) -> None:
        if offers != self._shown:
            self._shown = offers
            refill(self._offers, [card(*map(self._field, offers)) if offers else Label(_NO_KEY, Tone.SECONDARY)])
        self._mark(any(offer.is_chosen for offer in offers))

    def _field(self, offer: ReaderOffer) -> QWidget:
        cost = f"About ${max(offer.day_usd, 0.01):.2f} for a day with three hours of talk."
        note = f"{offer.model}, at {offer.destination}. {cost}"
        if offer.is_chosen:
            stop = button(f"Stop using {offer.name}", partial(self._choose, AnalysisProvider.AUTO))
            return FormRow(offer.name, Chip("In use", Tone.GOOD), stop, note=note)
        use = button(f"Use {offer.name}", partial(self._choose, AnalysisProvider(offer.provider)))
        return FormRow(offer.name, use, note=note)

    def _choose(self, provider: AnalysisProvider) -> None:
        self._problem.say("")
        self._bridge.call(setup_reader, provider=provider).then(self._show).catch(self._problem.say)

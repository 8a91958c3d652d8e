"""Which model answers, where the words go, and the way to choose another."""

from collections.abc import Callable
from functools import partial

from autoclawd.app.actions.settings import settings_set
from autoclawd.app.features.assistant.actions.chat import chat_model
from autoclawd.app.features.assistant.values.threads import ChatModel
from autoclawd.app.system.keys import KeyProvider
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass.controls import ChipButton
from autoclawd.ui.glass.labels import Notice
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.wording import facts, shorten


class ModelChip(ChipButton):
    """Says which model answers and where the words go, and offers the others."""

    def __init__(self, bridge: Bridge, turn_to: Callable[[str], object], problem: Notice) -> None:
        super().__init__("Choose a model", "chevron-down", lambda: Popup.drop(self, self, self._fill))
        self._bridge, self._turn_to, self._problem = bridge, turn_to, problem
        self._model = ChatModel(with_keys=())

    def load(self) -> None:
        self._bridge.call(chat_model).then(self._present)

    def _present(self, model: ChatModel) -> None:
        self._model = model
        where = f"sent to {model.sent_to}" if model.sent_to else "on this machine"
        self.setText("Choose a model" if model.problem else facts(shorten(model.model, 24), where))
        self._problem.say(model.problem)

    def _fill(self, menu: Popup) -> None:
        offered = {"ollama": "Ollama"} | {each: KeyProvider(each).label for each in self._model.with_keys}
        for provider, label in offered.items():
            menu.entry(label, partial(self._choose, provider), provider == self._model.provider)
        menu.addSeparator()
        menu.note("A cloud is sent your chats, and whatever Dot looks up")
        menu.entry("Models and keys…", partial(self._turn_to, "Settings/Answers and chat"))

    def _choose(self, provider: str) -> None:
        """One provider's model means nothing to another."""
        if provider != self._model.provider:
            self._bridge.call(settings_set, key="assistant.provider", value=provider)
            self._bridge.call(settings_set, key="assistant.model", value="auto")

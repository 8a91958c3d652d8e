"""What this feature adds to the windows."""

from functools import partial

from PySide6.QtWidgets import QWidget

from autoclawd.app.events import Event
from autoclawd.app.features.assistant.events import ExchangeChanged
from autoclawd.app.features.assistant.values.threads import ToolStep, ToolStepStatus
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import Page, PageGroup, PageLink, ReviewRequest, TurnTo
from autoclawd.ui.feature import FeatureWindows, WindowCommands
from autoclawd.ui.features.assistant.waiting_cards import WaitingCards, place_of
from autoclawd.ui.glass.wording import breakable, shorten
from autoclawd.ui.state import AppState

PAGE = "Chat"


class AssistantWindows(FeatureWindows):
    """The Chat page, and a toast for each card that waits."""

    def __init__(self, state: AppState, bridge: Bridge, windows: WindowCommands) -> None:
        super().__init__(state, bridge, windows)
        self._waiting = WaitingCards(bridge)
        self._waiting.changed.connect(self.changed)
        self._dismissed_ids: set[str] = set()

    def notice(self, event: Event) -> None:
        if isinstance(event, ExchangeChanged) and event.exchange.ending:
            self.state.load_status_soon()

    def pages(self) -> list[Page]:
        return [
            Page(
                name=PAGE,
                icon="message-outline",
                group=PageGroup.EVERYDAY,
                build=self._page,
                count=lambda: len(self._waiting.cards),
            )
        ]

    def review_request(self) -> ReviewRequest | None:
        """The toast has no Confirm: a card is confirmed only where all of it can be read."""
        card = next((each for each in self._waiting.cards if each.id not in self._dismissed_ids), None)
        if card is None or self.windows.active_page() == PAGE:
            return None
        lines = [shorten(line, 100) for line in (card.title, *card.details[:1])]
        return ReviewRequest(
            heading=f"{card.asker} asks you to confirm",
            message=breakable("\n".join(lines)),
            review=partial(self.windows.open_page, f"{PAGE}/{place_of(card)}"),
            dismiss=partial(self._dismiss, card.thread_id),
        )

    def _dismiss(self, thread_id: str | None) -> None:
        self._dismissed_ids.update(card.id for card in self._waiting.cards if card.thread_id == thread_id)

    def _link_for(self, step: ToolStep) -> PageLink | None:
        action = self.bridge.action_named(step.tool)
        if action and action.starts_run and step.status is ToolStepStatus.DONE:
            return PageLink("Open the Inbox", "Inbox")
        return self.windows.link_to_work(action, step.arguments) if action else None

    def _page(self, turn_to: TurnTo) -> QWidget:
        from autoclawd.ui.features.assistant.page import ChatPage

        return ChatPage(self.state, self.bridge, self._waiting, turn_to, self._link_for)


WINDOWS = AssistantWindows

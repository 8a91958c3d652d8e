"""What a feature adds to the windows. They know it only through these hooks, and each exists for a present use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from PySide6.QtCore import QObject, Signal

from autoclawd.app.declaring import Action
from autoclawd.app.events import Event
from autoclawd.app.feature import Features
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import (
    Advice,
    AgentsSection,
    LoadStartables,
    Mode,
    Page,
    PageLink,
    PrivacyFacts,
    ReviewRequest,
    SettingsSection,
    StartableKind,
    Suggestion,
    TurnTo,
)
from autoclawd.ui.state import AppState

# Buttons above a conversation on the Timeline, by their labels. Each is given the conversation's id.
ConversationCommands = Mapping[str, Callable[[str], object]]


@dataclass(frozen=True, kw_only=True)
class WindowCommands:
    """What a feature can do to the windows. `active_page` names the dashboard's page while it has the keyboard."""

    open_page: TurnTo
    active_page: Callable[[], str | None]
    tell: Callable[[str], object]
    suggest: Callable[[Suggestion], object]
    # Asks every feature's `link_to_work`.
    link_to_work: Callable[[Action[..., Any], Mapping[str, Any]], PageLink | None]


class FeatureWindows(QObject):
    """The base of the class that each `ui/features/NAME/windows.py` calls `WINDOWS`.

    That file is loaded at every start, so it imports its widgets only where it builds them.
    """

    # Emit it when a page's count, a mode or a review request may have changed.
    changed = Signal()
    privacy = PrivacyFacts()
    # For the Agents tab, while there is no capability.
    first_capability: Advice | None = None

    def __init__(self, state: AppState, bridge: Bridge, windows: WindowCommands) -> None:
        super().__init__()
        self.state, self.bridge, self.windows = state, bridge, windows
        bridge.happened.connect(self.notice)

    def notice(self, event: Event) -> None:
        """Given every event, on the window thread. This is where a toast is shown or a page is opened."""

    def pages(self) -> Sequence[Page]:
        return ()

    def settings_sections(self) -> Sequence[SettingsSection]:
        return ()

    def modes(self) -> Sequence[Mode]:
        """As they stand now. The pill asks at each of its changes, so this must be quick."""
        return ()

    def review_request(self) -> ReviewRequest | None:
        """Asked for whenever no other toast waits."""
        return None

    def conversation_commands(self) -> ConversationCommands:
        return {}

    def agents_sections(self, turn_to: TurnTo, load_startables: LoadStartables) -> Sequence[AgentsSection]:
        """Asked for when the Agents tab is first opened."""
        return ()

    def startable_kinds(self) -> Sequence[StartableKind[Any]]:
        return ()

    def link_to_work(self, action: Action[..., Any], arguments: Mapping[str, Any]) -> PageLink | None:
        """Where the user can watch what an agent's call of one of this feature's actions does."""
        return None


def load_windows(features: Features, state: AppState, bridge: Bridge, windows: WindowCommands) -> list[FeatureWindows]:
    """Of those features that have any."""
    packages = [f"autoclawd.ui.features.{feature.name}" for feature in features]
    modules = [f"{package}.windows" for package in packages if find_spec(package)]
    return [import_module(module).WINDOWS(state, bridge, windows) for module in modules if find_spec(module)]

"""Builds Dot and the cards."""

from autoclawd.app.events import Bus
from autoclawd.app.features.assistant.cards import ConfirmationCards
from autoclawd.app.features.assistant.dot import Dot
from autoclawd.app.features.assistant.storage.cards import CardStore
from autoclawd.app.features.assistant.storage.threads import ThreadStore
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.registry import Registry
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.platform import Platform


class Assistant:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        settings: SettingsFile,
        chat: ChatClient,
        platform: Platform,
        registry: Registry,
        bus: Bus,
    ) -> None:
        self.cards = ConfirmationCards(CardStore(database), registry, settings)
        self.dot = Dot(
            threads=ThreadStore(database), cards=self.cards, chat=chat, home=home, platform=platform, bus=bus
        )

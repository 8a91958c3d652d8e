"""What this feature adds to the app."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import ModuleType
from typing import TYPE_CHECKING, Any

from autoclawd.app.domain.cards import Card
from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.rights import Origin
from autoclawd.app.feature import AsyncCall, Feature
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from aiohttp.web import AbstractRouteDef

    from autoclawd.app.settings.section import FeatureSettings
    from autoclawd.app.storage.database import Database
    from autoclawd.app.storage.home_folders import HomeFolder
    from autoclawd.app.storage.stricter import RestoreRules
    from autoclawd.app.storage.traces.rules import ForgettingRules


class AssistantFeature(Feature):
    """Dot, the chat assistant, and the cards on which an agent asks the owner for more."""

    needs = ("webapps",)

    def settings(self) -> FeatureSettings:
        from autoclawd.app.features.assistant.settings import SETTINGS

        return SETTINGS

    def events(self) -> ModuleType:
        from autoclawd.app.features.assistant import events

        return events

    def tables(self) -> ModuleType:
        from autoclawd.app.features.assistant import tables

        return tables

    def folders(self) -> Iterable[HomeFolder]:
        from autoclawd.app.features.assistant.folders import CHATS, WORKSPACES

        return [CHATS, WORKSPACES]

    def forgetting(self) -> ForgettingRules:
        from autoclawd.app.features.assistant.forgetting import FORGETTING

        return FORGETTING

    def export(self, database: Database) -> Mapping[str, Iterable[str]]:
        from autoclawd.app.features.assistant.export import chats_as_markdown

        return {"chats.md": chats_as_markdown(database)}

    def restoring(self) -> RestoreRules:
        from autoclawd.app.features.assistant.restoring import RESTORING

        return RESTORING

    def routes(self, services: Services, call: AsyncCall) -> Iterable[AbstractRouteDef]:
        from autoclawd.app.features.assistant.routes import AgentRoutes

        return services.call(AgentRoutes, call=call).table()

    def shown_to_agent(self, services: Services, result: Any) -> Any:
        if not isinstance(result, Card):
            return result
        if result.thread_id or result.is_spoken:
            raise NotFound("That card is not an MCP client's.")
        # They are written for the owner, and list a routine's steps.
        return replace(result, details=())

    def ask_owner(self, services: Services, origin: Origin, action: str, arguments: Mapping[str, Any]) -> Card:
        from autoclawd.app.features.assistant.cards import ConfirmationCards

        return services.get(ConfirmationCards).ask(action, arguments, is_spoken=origin is Origin.ADDRESSED)


FEATURE = AssistantFeature()

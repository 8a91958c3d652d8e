"""What this feature adds to the app."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from types import ModuleType
from typing import TYPE_CHECKING

from autoclawd.app.domain.tasks import Task
from autoclawd.app.feature import Feature
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from autoclawd.app.domain.runs import RunTool
    from autoclawd.app.loops import Loop
    from autoclawd.app.settings.section import FeatureSettings
    from autoclawd.app.storage.home_folders import HomeFolder
    from autoclawd.app.storage.stricter import RestoreRules
    from autoclawd.app.storage.traces.rules import ForgettingRules


class WhatsAppFeature(Feature):
    """The owner's self-chat, and a bot for the chats that they enable."""

    def settings(self) -> FeatureSettings:
        from autoclawd.app.features.whatsapp.settings import SETTINGS

        return SETTINGS

    def events(self) -> ModuleType:
        from autoclawd.app.features.whatsapp import events

        return events

    def tables(self) -> ModuleType:
        from autoclawd.app.features.whatsapp import tables

        return tables

    def folders(self) -> Iterable[HomeFolder]:
        from autoclawd.app.features.whatsapp.folders import COMMANDS, IN_TRANSIT, WHATSAPP

        return [COMMANDS, IN_TRANSIT, WHATSAPP]

    def forgetting(self) -> ForgettingRules:
        from autoclawd.app.features.whatsapp.forgetting import FORGETTING

        return FORGETTING

    def restoring(self) -> RestoreRules:
        from autoclawd.app.features.whatsapp.restoring import RESTORING

        return RESTORING

    def loops(self, services: Services) -> dict[str, Loop]:
        from autoclawd.app.features.whatsapp.lazy_start import LazyStart

        return {"WhatsApp": services.get(LazyStart).loop}

    def probes(self) -> dict[str, Callable[..., str]]:
        from autoclawd.app.features.whatsapp.probe import probe

        return {"WhatsApp": probe}

    def run_tools(self, services: Services, task: Task) -> Iterable[RunTool]:
        from autoclawd.app.features.whatsapp.run_tools import sending_tools

        return services.call(sending_tools)


FEATURE = WhatsAppFeature()

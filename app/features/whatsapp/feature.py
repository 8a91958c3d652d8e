"""What this feature adds to the app."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from autoclawd.app.domain.tasks import Task
from autoclawd.app.feature import Feature
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from autoclawd.app.domain.runs import RunTool
    from autoclawd.app.loops import Loop


class WhatsAppFeature(Feature):
    """The owner's self-chat, and a bot for the chats that they enable."""

    def loops(self, services: Services) -> dict[str, Loop]:
        from autoclawd.app.features.whatsapp.lazy_start import LazyStart

        return {"WhatsApp": services.get(LazyStart).loop}

    def probes(self) -> dict[str, Callable[..., str]]:
        from autoclawd.app.features.whatsapp.service import probe

        return {"WhatsApp": probe}

    def run_tools(self, services: Services, task: Task) -> Iterable[RunTool]:
        from autoclawd.app.features.whatsapp.run_tools import sending_tools

        return services.call(sending_tools)


FEATURE = WhatsAppFeature()

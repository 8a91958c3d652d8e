"""What this feature adds to the app."""

from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING

from autoclawd.app.feature import Feature
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from autoclawd.app.loops import Loop
    from autoclawd.app.settings.section import FeatureSettings
    from autoclawd.app.storage.traces.rules import ForgettingRules


class LearningFeature(Feature):
    """Learns a capability by watching a chore, and notices habits."""

    needs = ("webapps", "workflows")

    def settings(self) -> FeatureSettings:
        from autoclawd.app.features.learning.settings import SETTINGS

        return SETTINGS

    def events(self) -> ModuleType:
        from autoclawd.app.features.learning import events

        return events

    def tables(self) -> ModuleType:
        from autoclawd.app.features.learning import tables

        return tables

    def forgetting(self) -> ForgettingRules:
        from autoclawd.app.features.learning.forgetting import FORGETTING

        return FORGETTING

    def loops(self, services: Services) -> dict[str, Loop]:
        from autoclawd.app.features.learning.builder import CapabilityBuilder
        from autoclawd.app.features.learning.habits import HabitFinder
        from autoclawd.app.features.learning.recorder import ChoreRecorder

        return {
            "recording": services.get(ChoreRecorder).loop,
            "recording actions": services.get(ChoreRecorder).actions_loop,
            "learning": services.get(CapabilityBuilder).loop,
            "habits": services.get(HabitFinder).loop,
        }


FEATURE = LearningFeature()

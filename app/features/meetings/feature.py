"""What this feature adds to the app."""

from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING

from autoclawd.app.feature import Feature, SpokenReport
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from autoclawd.app.loops import Loop
    from autoclawd.app.settings.section import FeatureSettings
    from autoclawd.app.storage.stricter import RestoreRules
    from autoclawd.app.storage.traces.rules import ForgettingRules


class MeetingsFeature(Feature):
    """Notices calls, makes notes of meetings, and writes the user's stand-up."""

    def settings(self) -> FeatureSettings:
        from autoclawd.app.features.meetings.settings import SETTINGS

        return SETTINGS

    def events(self) -> ModuleType:
        from autoclawd.app.features.meetings import events

        return events

    def tables(self) -> ModuleType:
        from autoclawd.app.features.meetings import tables

        return tables

    def forgetting(self) -> ForgettingRules:
        from autoclawd.app.features.meetings.forgetting import FORGETTING

        return FORGETTING

    def restoring(self) -> RestoreRules:
        from autoclawd.app.features.meetings.forgetting import RESTORING

        return RESTORING

    def loops(self, services: Services) -> dict[str, Loop]:
        from autoclawd.app.features.meetings.notes_loop import NotesLoop
        from autoclawd.app.features.meetings.recorder import MeetingRecorder

        return {"calls": services.get(MeetingRecorder).loop, "meeting notes": services.get(NotesLoop).loop}

    def spoken_report(self, services: Services) -> SpokenReport:
        from autoclawd.app.features.meetings.stand_up_request import StandUpRequest

        return services.get(StandUpRequest)


FEATURE = MeetingsFeature()

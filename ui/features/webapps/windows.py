"""What this feature adds to the windows."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QWidget

from autoclawd.app.declaring import Action
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.domain.skills import SkillSlot
from autoclawd.app.events import Event
from autoclawd.app.features.webapps.events import BatchEnded, ReplayChanged
from autoclawd.app.features.webapps.values.batches import BatchStatus
from autoclawd.app.features.webapps.values.routines import ReplayOutcome, Routine
from autoclawd.ui.contributions import (
    Page,
    PageGroup,
    PageLink,
    PrivacyFacts,
    Startable,
    StartableKind,
    TurnTo,
    UncertainOutcome,
)
from autoclawd.ui.feature import FeatureWindows

PAGE = "Web apps"


def _startable(routine: Routine) -> Startable:
    inputs = tuple(SkillSlot(name, default=taught) for name, taught in routine.inputs.items())
    return Startable(Schedulable.ROUTINE, routine.id, routine.name, inputs, has_only_inputs=True)


class WebAppsWindows(FeatureWindows):
    """The Web apps page, routines to schedule, and a toast for a replay or a batch that went wrong out of sight."""

    privacy = PrivacyFacts(sent="web apps")

    def notice(self, event: Event) -> None:
        if isinstance(event, ReplayChanged) and event.replay.status.is_trouble and not self.windows.active_page():
            message = f"{event.replay.routine}. {event.replay.reason}"
            is_uncertain = event.replay.status is ReplayOutcome.UNCONFIRMED
            self.windows.tell(UncertainOutcome(message) if is_uncertain else message)
        elif (
            isinstance(event, BatchEnded)
            and event.batch.status is BatchStatus.STOPPED
            and not self.windows.active_page()
        ):
            self.windows.tell(f"{event.batch.name}. {event.batch.reason} {event.batch.summary}.")

    def pages(self) -> list[Page]:
        return [Page(name=PAGE, icon="web", group=PageGroup.AUTOMATION, build=self._page)]

    def startable_kinds(self) -> list[StartableKind[Routine]]:
        from autoclawd.app.features.webapps.actions.routines import routines_list

        routines = StartableKind(
            kind=Schedulable.ROUTINE,
            listing=routines_list,
            describe=_startable,
            place_of=lambda _: PAGE,
            events=(ReplayChanged,),
        )
        return [routines]

    def link_to_work(self, action: Action[..., Any], arguments: Mapping[str, Any]) -> PageLink | None:
        from autoclawd.app.features.webapps.actions.routines import routines_replay
        from autoclawd.app.features.webapps.actions.webapps import WEBAPPS

        if action.place is WEBAPPS:
            return PageLink("Show the page", f"{PAGE}/{arguments.get('id', '')}")
        return PageLink("Show the page", PAGE) if action is routines_replay else None

    def _page(self, turn_to: TurnTo) -> QWidget:
        from autoclawd.ui.features.webapps.page import WebAppsPage

        return WebAppsPage(self.bridge, turn_to)


WINDOWS = WebAppsWindows

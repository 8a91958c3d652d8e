"""Everything that can be a step or be scheduled, in one shape."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.capabilities import capabilities_list
from autoclawd.app.actions.skills import skills_list
from autoclawd.app.declaring import Action
from autoclawd.app.domain.schedules import Schedulable, Schedule
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import Startable, StartableKind
from autoclawd.ui.feature import FeatureWindows


def _place_of(schedule: Schedule) -> str:
    job, last = schedule.job, schedule.last
    return f"Inbox/{last.started}" if last and last.started else f"Agents/{job.kind}/{job.target}"


def _library_kind(kind: Schedulable, listing: Action[..., Any]) -> StartableKind[Any]:
    return StartableKind(
        kind=kind,
        listing=listing,
        describe=lambda one: Startable(kind, one.slug, one.name, one.inputs),
        place_of=_place_of,
    )


def startable_kinds(features: Sequence[FeatureWindows]) -> list[StartableKind[Any]]:
    """Skills come last, since there may be hundreds."""
    return [
        _library_kind(Schedulable.CAPABILITY, capabilities_list),
        *(kind for feature in features for kind in feature.startable_kinds()),
        _library_kind(Schedulable.SKILL, skills_list),
    ]


def load_startables(
    bridge: Bridge, kinds: Sequence[StartableKind[Any]], owner: QWidget, then: Callable[[dict[str, Startable]], object]
) -> None:
    """`then` is given them by their keys, in the order of `kinds`."""
    found: dict[str, Startable] = {}
    remaining = iter(kinds)

    def load_next() -> None:
        if kind := next(remaining, None):
            bridge.call(kind.listing).unless_deleted(owner).then(partial(take, kind))
        else:
            then(found)

    def take(kind: StartableKind[Any], listed: list[Any]) -> None:
        found.update({each.key: each for each in map(kind.describe, listed)})
        load_next()

    load_next()

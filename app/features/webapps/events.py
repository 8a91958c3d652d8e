"""What this feature tells the bus."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from autoclawd.app.events import Event

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.values.batches import Batch
    from autoclawd.app.features.webapps.values.routines import Replay
    from autoclawd.app.features.webapps.values.webapps import WebApp


@dataclass(frozen=True)
class RoutinesChanged(Event):
    """A web app or a routine was added, changed or removed."""


@dataclass(frozen=True)
class WebAppChanged(Event):
    """Its live page is in another state."""

    webapp: WebApp


@dataclass(frozen=True)
class PagePainted(Event):
    """A web app that is being watched has a new picture, which `webapps_frame` gives."""

    webapp_id: str


@dataclass(frozen=True)
class ReplayChanged(Event):
    """It has begun, come to its next step, or ended."""

    replay: Replay


@dataclass(frozen=True)
class BatchChanged(Event):
    """A batch was made, started, stopped or removed, or one of its rows has moved on."""

    id: str


@dataclass(frozen=True)
class BatchEnded(Event):
    """A batch is done, or has stopped because it needs the owner."""

    batch: Batch

"""What this feature tells the bus."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from autoclawd.app.events import Event

if TYPE_CHECKING:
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

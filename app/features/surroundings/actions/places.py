"""Places, which the user names."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.surroundings.settings import SurroundingsSettings
from autoclawd.app.features.surroundings.values import Place

if TYPE_CHECKING:
    from autoclawd.app.features.surroundings.watchers import SurroundingsWatchers
    from autoclawd.app.hearing.switch import HearingSwitch
    from autoclawd.app.storage.settings_file import SettingsFile

PLACES = CommandGroup("places", HelpSection.SENSES, "Name the places that you work at.")


@action(PLACES, needs=Right.READ)
def places_list(settings: SettingsFile, hearing: HearingSwitch, watchers: SurroundingsWatchers) -> list[Place]:
    """List the places that you have named, and which of them you are at."""
    networks = []
    if settings.of(SurroundingsSettings).place and not hearing.pause_in_force(now()):
        # The names are worth listing without it, and the status says what is wrong.
        with suppress(UserError):
            networks = watchers.networks()
    return watchers.places.all(networks)


@action(PLACES, needs=Right.CONFIGURE)
def places_name(
    settings: SettingsFile,
    watchers: SurroundingsWatchers,
    *,
    name: Annotated[str, Field(description="As in Home. A name in use gains this network.")],
) -> Place:
    """Name the place where you are, by its Wi-Fi network. Arrivals are then kept."""
    if not settings.of(SurroundingsSettings).place:
        raise UserError("Places are switched off. Run: autoclawd settings set surroundings.place true")
    places = watchers.places
    networks = watchers.networks()
    given = places.give(name, networks)
    return next(place for place in places.all(networks) if place.name == given)


@action(PLACES, needs=Right.CONFIGURE)
def places_remove(watchers: SurroundingsWatchers, *, name: str) -> None:
    """Stop recognising a place. Its earlier episodes stay until they are forgotten."""
    watchers.places.remove(name)

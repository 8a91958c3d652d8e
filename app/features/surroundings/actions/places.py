"""Places, which the user names."""

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.surroundings.values import Place
from autoclawd.app.registry import action


@action(needs=Right.READ)
def places_list(context: Context) -> list[Place]:
    """List the places that you have named, and which of them you are at."""
    networks = []
    if context.settings.current.surroundings.place and not context.hearing.pause_in_force(now()):
        # The names are worth listing without it, and the status says what is wrong.
        with suppress(UserError):
            networks = context.surroundings().networks()
    return context.surroundings().places.all(networks)


@action(needs=Right.CONFIGURE)
def places_name(
    context: Context, name: Annotated[str, Field(description="As in Home. A name in use gains this network.")]
) -> Place:
    """Name the place where you are, by its Wi-Fi network. Arrivals are then kept."""
    if not context.settings.current.surroundings.place:
        raise UserError("Places are switched off. Run: autoclawd settings set surroundings.place true")
    places, networks = context.surroundings().places, context.surroundings().networks()
    given = places.give(name, networks)
    return next(place for place in places.all(networks) if place.name == given)


@action(needs=Right.CONFIGURE)
def places_remove(context: Context, name: str) -> None:
    """Stop recognising a place. Its earlier episodes stay until they are forgotten."""
    context.surroundings().places.remove(name)

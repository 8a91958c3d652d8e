"""The user's names for Wi-Fi networks, and arrivals at them."""

import threading
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.observations import ObservationKind
from autoclawd.app.domain.text import plain
from autoclawd.app.features.surroundings.settings import SurroundingsSettings
from autoclawd.app.features.surroundings.values import LONGEST_PLACE_NAME, NamedNetwork, Place
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.senses import digest

# Wi-Fi drops out, and is slow to come back after sleep.
LEFT_AFTER = timedelta(minutes=15)
_LONGEST_BLINK = timedelta(minutes=1)
_HAS_LEFT = "surroundings.has_left"


class PlaceNames:
    """Keeps the names that the user has given to Wi-Fi networks."""

    def __init__(self, settings: SettingsFile) -> None:
        self._settings = settings
        self._lock = threading.Lock()

    def of(self, networks: Sequence[bytes]) -> str | None:
        joined = set(map(digest, networks))
        return next((each.place for each in self._named() if each.network in joined), None)

    def all(self, networks: Sequence[bytes]) -> list[Place]:
        names = [each.place for each in self._named()]
        here = self.of(networks)
        return [Place(name=name, networks=names.count(name), is_here=name == here) for name in sorted(set(names))]

    def give(self, name: str, networks: Sequence[bytes]) -> str:
        """A name that is in use gains these networks, and keeps its spelling."""
        if not 0 < len(name := plain(name)) <= LONGEST_PLACE_NAME:
            raise UserError(f"A place's name has 1 to {LONGEST_PLACE_NAME} characters, as in Home.")
        if not (joined := sorted(set(map(digest, networks)))):
            raise UserError("This machine is on no Wi-Fi network, by which a place is told. Join one, then name it.")
        with self._lock:
            others = [each for each in self._named() if each.network not in joined]
            name = next((each.place for each in others if each.place.casefold() == name.casefold()), name)
            self._store([*others, *(NamedNetwork(name, network) for network in joined)])
        return name

    def remove(self, name: str) -> None:
        with self._lock:
            others = [each for each in self._named() if each.place.casefold() != plain(name).casefold()]
            if others == self._named():
                raise NotFound(f"There is no place {name[:LONGEST_PLACE_NAME]!r}. `autoclawd places list` names them.")
            self._store(others)

    def _named(self) -> list[NamedNetwork]:
        return [NamedNetwork.parse(each) for each in self._settings.of(SurroundingsSettings).places if each]

    def _store(self, named: Sequence[NamedNetwork]) -> None:
        self._settings.set("surroundings.places", list(map(str, named)))


class Arrivals:
    """Across a restart, the newest episode says where we were, and a flag without words that we have left it."""

    def __init__(self, names: PlaceNames, observations: ObservationStore, flags: FlagStore) -> None:
        self._names = names
        self._observations = observations
        self._flags = flags
        self._here: str | None = None
        self._online_at = self._looked_at = datetime.min.replace(tzinfo=UTC)

    def notice(self, networks: Sequence[bytes], at: datetime) -> None:
        # Time asleep or paused is not known to have been spent away.
        if networks or at - self._looked_at > _LONGEST_BLINK:
            self._online_at = at
        self._looked_at = at
        if not networks and at - self._online_at < LEFT_AFTER:
            return
        name = self._names.of(networks)
        if (here := digest(name or "")) == self._here:
            return
        if name and (self._flags.get(_HAS_LEFT) or not self._is_newest(name)):
            self._observations.note(ObservationKind.PLACE, name, at)
        self._flags.set(_HAS_LEFT, None if name else "yes")
        self._here = here

    def _is_newest(self, name: str) -> bool:
        last = self._observations.latest(ObservationKind.PLACE)
        return last is not None and last.raw == name

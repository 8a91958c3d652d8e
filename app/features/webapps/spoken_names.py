"""Which routine "run ..." means. A replay acts on the real world, so a name that is only near will not do."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from autoclawd.app.domain.forgetting import letters
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps.actions.routines import routines_replay
from autoclawd.app.features.webapps.storage.webapps import RoutineStore
from autoclawd.app.registry import Registry

_ORDER = re.compile(r"(?i)\W*(?:please |(?:can|could|would) you )*(?:run|re-?play|play|start|do)\b(.+)", re.DOTALL)
_FILLERS = re.compile(r"(?i)\b(?:the|my|an?|routine|please|again|now)\b")


def _gist(words: str) -> str:
    return letters(_FILLERS.sub(" ", words.replace("&", " and ")))


def routine_meant(text: str, names: Mapping[str, str]) -> str | None:
    """`names` are by id, and an id is given."""
    order = _ORDER.fullmatch(text)
    found = [id for id, name in names.items() if order and _gist(order[1]) and _gist(order[1]) == _gist(name)]
    return found[0] if len(found) == 1 else None


@dataclass(frozen=True)
class SpokenRoutines:
    """Replays the routine that was named aloud, with the rights of whoever was heard."""

    routines: RoutineStore
    registry: Registry

    def named_in(self, text: str) -> str | None:
        return routine_meant(text, self.routines.names())

    def start(self, origin: Origin, name: str, said_at: datetime) -> str | None:
        routine = self.routines.get(name)
        # After a crash, the same words are gone through again.
        if routine.last_replay and routine.last_replay.at >= said_at:
            return None
        self.registry.perform(origin, routines_replay, id=routine.id)
        return f"Replaying {routine.name}."

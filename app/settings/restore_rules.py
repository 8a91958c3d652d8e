"""What a restore does with a setting that protects the user. A setting names its rule in `Annotated`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class OnRestore:
    """Chooses between a setting's present value and a backup's, which `stricter` is given in that order.

    The defaults of a new home are nobody's choice, so there it applies only to what has been set, unless `always`.
    """

    stricter: Callable[[Any, Any], Any]
    always: bool = False


def _present(ours: Any, theirs: Any) -> Any:
    return ours


def _joined(ours: Any, theirs: Any) -> Any:
    return tuple(dict.fromkeys((*theirs, *ours)))


def shorter_limit(ours: float, theirs: float) -> float:
    """0 is for ever."""
    return min(ours, theirs, key=lambda days: days or math.inf)


def longer_interval(ours: float, theirs: float) -> float:
    """0 is never."""
    return max(ours, theirs, key=lambda minutes: minutes or math.inf)


def first_of(*strictest_first: str) -> OnRestore:
    return OnRestore(lambda *both: min(both, key=strictest_first.index))


LOWER_WINS = OnRestore(min)
HIGHER_WINS = OnRestore(max)
PRESENT_WINS = OnRestore(_present)
NEVER_SWITCHED_ON = OnRestore(min, always=True)
BELONGS_TO_MACHINE = OnRestore(_present, always=True)
LISTS_JOIN = OnRestore(_joined, always=True)

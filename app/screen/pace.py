"""How soon a window whose pixels change is read again. Another window or title is always read at once."""

import math
from dataclasses import dataclass

AWAY_SECONDS = 120
_ACTIVE_SECONDS = 2
_STILL_REST = 1.5
_LONGEST_REST = 8
_AWAY_REST = 30
# Seconds of rest for each second of work.
_SHARE = 3
_SHARE_WHEN_BEHIND = 20


@dataclass
class ReadingPace:
    """Spaces out the readings of a window, by what they cost and how little they found."""

    ended: float = 0
    cost: float = 0
    # Readings in a row that found nothing new, as over a video.
    fruitless: int = 0
    # When its pixels last proved the same, as they do under a caret, or where the system tells of no drawing.
    found_still: float = -math.inf

    def is_due(self, now: float, idle_seconds: float, *, is_behind: bool) -> bool:
        rest = self.cost * (_SHARE_WHEN_BEHIND if is_behind else _SHARE)
        if idle_seconds > AWAY_SECONDS:
            rest = max(rest, _AWAY_REST, self.found_still + _AWAY_REST - self.ended)
        elif idle_seconds > _ACTIVE_SECONDS:
            rest = max(rest, min(_LONGEST_REST, self.fruitless - 2), self.found_still + _STILL_REST - self.ended)
        return now - self.ended >= rest

    def note(self, now: float, cost: float, *, is_news: bool) -> None:
        self.ended = now
        self.cost = cost
        self.fruitless = 0 if is_news else self.fruitless + 1

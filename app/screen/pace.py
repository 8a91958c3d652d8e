"""How soon a window whose pixels change is read again. Another window or title is always read at once."""

import math
from dataclasses import dataclass

AWAY_SECONDS = 120
_ACTIVE_SECONDS = 2
_STILL_REST, _LONGEST_REST, _AWAY_REST = 1.5, 8, 30
# Seconds of rest for each second of work.
_SHARE, _SHARE_WHEN_BEHIND = 3, 20


@dataclass
class ReadingPace:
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
        self.ended, self.cost, self.fruitless = now, cost, 0 if is_news else self.fruitless + 1

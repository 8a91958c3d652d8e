"""The lengths in spoken commands: "pause for two hours" and "forget the last half hour"."""

import math
import re
from dataclasses import replace
from datetime import datetime, time, timedelta

from autoclawd.app.domain.times.dues import read_dues
from autoclawd.app.domain.times.phrases import whole_phrase
from autoclawd.app.domain.times.zones import moment_at, wall_clock


def minutes_ahead(words: str, said: datetime) -> int | None:
    """Of "for an hour", "until three" or "for the rest of the day". None unless all of it was understood."""
    phrase = whole_phrase(re.sub(r"(?i)^for (the rest of )?(the day|today)\b", "until midnight", words.strip()))
    phrase = phrase or whole_phrase(f"for {words}")
    if phrase is None or len(phrase.times) > 1:
        return None
    [fields] = phrase.times
    if fields.lasting:
        is_exact = fields.given.keys() == {"lasting"} and not fields.lasting.is_rough
        return _minutes(fields.lasting.span) if is_exact else None
    match read_dues([phrase], said).dues:
        case [due] if phrase.lead == "until" and not due.repeat:
            return _minutes(due.at - said)
        case [due] if phrase.lead == "for" and not due.repeat and fields.day_part and fields.days_ahead in (None, 0):
            midnight = datetime.combine(wall_clock(said).date(), time())
            return _minutes(moment_at(midnight + timedelta(hours=fields.day_part.last_hour)) - said)
    return None


def minutes_back(words: str) -> int | None:
    """Of "the last two hours". None unless all of it was understood."""
    phrase = whole_phrase(words)
    match phrase.times if phrase else ():
        case [fields] if fields.lately and not (fields.lately.is_rough or replace(fields, lately=None).given):
            return _minutes(fields.lately.span)
    return None


def _minutes(length: timedelta) -> int | None:
    return math.ceil(length / timedelta(minutes=1)) if length > timedelta() else None

"""The times in a transcript, which count either from its start or from midnight."""

import re
from dataclasses import replace
from datetime import time

from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.file_dates import StatedTime
from autoclawd.app.hearing.transcripts.values import Transcript

CLOCK = r"(?:\d{1,3}:)?\d{1,3}:[0-5]\d(?:[.,]\d{1,3})?(?: ?[AaPp][Mm]\b)?"
HOUR = 3600
DAY = 86_400
# Where a format does not say which kind its times are, no recording waits this long for its first words.
LATEST_FIRST_OFFSET = 3 * HOUR


def seconds_of(clock: str) -> float:
    digits, half = re.split(r" ?(?=[ap]m|$)", clock.lower().replace(",", "."), maxsplit=1)
    parts = [float(part) for part in digits.split(":")]
    if half:
        parts = [parts[0] % 12 + 12 * (half == "pm"), *parts[1:], 0][:3]
    return round(sum(part * 60**place for place, part in enumerate(reversed(parts))), 3)


def timed(said: list[Words], clock_from: float = LATEST_FIRST_OFFSET) -> Transcript:
    """If the first `start` is `clock_from` or later, all are times of day, and are counted from that one instead."""
    first = next((words.start for words in said if words.start is not None), None)
    if first is None or not clock_from <= first < DAY:
        return Transcript(said)
    moved = []
    zero = first
    last = first
    for words in said:
        if words.start is not None:
            if words.start < last - DAY / 2:
                zero -= DAY
            last = words.start
            end = None if words.end is None else round(max(0, words.end - zero), 3)
            words = replace(words, start=round(max(0, words.start - zero), 3), end=end)
        moved.append(words)
    clock = time(int(first // HOUR), int(first % HOUR // 60), int(first % 60))
    return Transcript(moved, stated=StatedTime(clock=clock), is_on_the_clock=True)

"""YouTube's automatic captions scroll: each cue repeats the end of the one before, so a line is shown three times."""

import re
from dataclasses import replace
from itertools import pairwise

from autoclawd.app.hearing.transcripts.clocks import seconds_of
from autoclawd.app.hearing.transcripts.cues import Cue

_TAG = re.compile(r"</?c[^<>]*>")
_LONGEST_GAP_SECONDS = 0.05
_MOST_LINES = 4


def unrolled(cues: list[Cue]) -> list[Cue]:
    """Each line once, in the cue that first shows it. In other subtitles, a line that is repeated was said again."""
    repeats = [0, *(_repeated(before, cue) for before, cue in pairwise(cues))]
    scrolls = any(
        0 < count < len(cue.lines) or (count and _is_a_flash(cue)) for cue, count in zip(cues, repeats, strict=True)
    )
    if not scrolls or sum(map(bool, repeats)) < len(cues) / 3:
        return cues
    return [replace(cue, lines=cue.lines[count:]) for cue, count in zip(cues, repeats, strict=True)]


def _repeated(before: Cue, cue: Cue) -> int:
    """How many of its first lines were the last of the cue before."""
    if seconds_of(cue.start) - seconds_of(before.end) > _LONGEST_GAP_SECONDS:
        return 0
    above, below = (
        [_TAG.sub("", line).split() for line in lines]
        for lines in (before.lines[-_MOST_LINES:], cue.lines[:_MOST_LINES])
    )
    return next((count for count in range(len(below), 0, -1) if above[-count:] == below[:count]), 0)


def _is_a_flash(cue: Cue) -> bool:
    return seconds_of(cue.end) - seconds_of(cue.start) < _LONGEST_GAP_SECONDS

"""Whether a line comes out of the quiet, or amid a discussion."""

import math
from collections.abc import Sequence

from autoclawd.app.pipeline.spotting.values import TalkTurn

FADING_SECONDS = 30
# Above this, a line counts as amid a discussion.
BUSY = 0.6
# Recent words, faded by their age. A meeting has about 70.
_QUIET, _DISCUSSION = 15, 40


def busyness(earlier: Sequence[TalkTurn], at: float) -> float:
    """From 0 to 1, for a line that is said at this moment after these turns."""
    words = sum(len(turn.text.split()) * math.exp(-abs(at - turn.at) / FADING_SECONDS) for turn in earlier)
    return min(max((words - _QUIET) / (_DISCUSSION - _QUIET), 0), 1)

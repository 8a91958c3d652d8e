"""Spots the lines of a talk that state a task. See docs/developers/detector.md."""

from autoclawd.app.pipeline.spotting.spotter import Spotter
from autoclawd.app.pipeline.spotting.values import (
    POSSIBLE,
    SHOWN,
    TURNS_AFTER,
    TURNS_BEFORE,
    UNSURE,
    Lesson,
    SpottedLine,
    TalkTurn,
)

__all__ = ["POSSIBLE", "SHOWN", "TURNS_AFTER", "TURNS_BEFORE", "UNSURE", "Lesson", "SpottedLine", "Spotter", "TalkTurn"]

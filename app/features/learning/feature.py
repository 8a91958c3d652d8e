"""What this feature adds to the app."""

from autoclawd.app.feature import Feature


class LearningFeature(Feature):
    """Learns a capability by watching a chore, and notices habits."""


FEATURE = LearningFeature()

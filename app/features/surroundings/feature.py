"""What this feature adds to the app."""

from autoclawd.app.feature import Feature


class SurroundingsFeature(Feature):
    """Keeps what was copied, where the user was and which songs played."""


FEATURE = SurroundingsFeature()
